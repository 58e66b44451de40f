import { useComputed } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { leaveThePast, useLooks } from "../history/looks";
import { useSession } from "../session/session";
import { useLoaded } from "../ui/hooks";
import { caption } from "./marks";

export const SECOND_MS = 1000;

const FIRST_GAP_MS = 50;
const LONGEST_GAP_MS = 10_000;
const VIEWERS_SPREAD_MS = 60_000;

/**
 * The server reads every event to answer, so it is asked only when there may be a new tick. Unless the user
 * turns to the timeline, an editor then asks ever less often, and a hall of viewers not all at once.
 */
function useTimeline() {
  const { client, info, feed, acted, running, stream } = useSession();
  const trouble = useComputed(() => feed.value.findLast((item) => item.warning || item.ending)).value;
  const [loads, setLoads] = useState(0);
  const loadedAt = useRef(0);
  const planned = useRef<number | null>(null);
  const refresh = () => {
    if (planned.current === null) return;
    clearTimeout(planned.current);
    planned.current = null;
    loadedAt.current = performance.now();
    setLoads((count) => count + 1);
  };
  const live = stream.status.value === "live";
  useEffect(() => {
    if (!live) return;
    const rest = loadedAt.current + Math.min(FIRST_GAP_MS * 2 ** loads, LONGEST_GAP_MS) - performance.now();
    planned.current ??= setTimeout(refresh, info.canEdit ? rest : Math.random() * VIEWERS_SPREAD_MS);
  }, [acted.value, trouble, running.value, live]);
  return { timeline: useLoaded(() => client.timeline(), loads).value, refresh };
}

/** The stretch of time that there is to scrub through, and its ticks. */
function useSpan() {
  const { clock, picture } = useSession();
  const { timeline, refresh } = useTimeline();
  // In whole seconds, so that a playing clock does not redraw the line on every frame.
  const present = useComputed(() =>
    Math.max(picture.value?.now ?? 0, clock.now.value - (clock.now.value % SECOND_MS)),
  ).value;
  const ticks = timeline?.ticks.filter(({ at }) => at <= present) ?? [];
  return { earliest: Math.min(timeline?.earliest ?? present, present), present, ticks, refresh };
}

/** Puts a time on the stage. One picture is asked for at a time, and then that of the latest position. */
export function useScrubbing() {
  const session = useSession();
  const span = useSpan();
  const looks = useLooks();
  const [held, setHeld] = useState<number | null>(null);
  const next = useRef<(() => Promise<void>) | null>(null);
  const busy = useRef(false);

  const catchUp = async () => {
    busy.current = true;
    for (let visit; (visit = next.current);) {
      next.current = null;
      await visit();
    }
    busy.current = false;
    setHeld(null);
  };
  const toPresent = () => {
    next.current = null;
    setHeld(null);
    looks.close();
    leaveThePast(session);
  };

  const shown = session.glimpse.value;
  const past = held ?? (shown?.kind === "The past" ? shown.scenes[0]?.session.picture.value?.now : undefined);
  const goTo = (time: number) => {
    const now = Math.max(span.earliest, Math.round(time));
    if (now >= span.present) {
      toPresent();
      return;
    }
    if (now === past) return;
    setHeld(now);
    next.current = () => looks.visit({ now }, caption(span.ticks, now));
    if (!busy.current) void catchUp();
  };
  return {
    ...span,
    at: Math.min(past ?? Infinity, span.present),
    inPast: past !== undefined,
    goTo,
    toPresent,
  };
}
