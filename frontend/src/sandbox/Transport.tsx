import "./transport.css";
import {
  FastForward,
  OctagonPause,
  Pause,
  Play,
  SkipForward,
  Square,
  StepForward,
  Undo2,
} from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { FeedItem } from "../api/types";
import { whole } from "../format";
import { leaveThePast } from "../history/looks";
import { EventGlyph, showSubject } from "../panels/Feed";
import { panel, show } from "../router";
import { useSession, type Session } from "../session/session";
import { Timeline } from "../timeline/Timeline";
import { Button } from "../ui/Button";
import { Stopwatch } from "../ui/Countdown";
import { Ticked } from "../ui/Text";

const LONG_RUN_MS = 500;
const SPEEDS = [1, 5, 10, 30, 60, 300, 600];

export function Transport() {
  const session = useSession();
  useEffect(() => listenForKeys(session), [session]);
  const { playing, speed } = session.playback.value;
  return (
    <footer class="transport">
      <Timeline />
      <Stopwatch />
      {session.info.canEdit && <TroubleSwitch />}
      <div class="transport-controls">
        {session.info.canEdit ? (
          <Controls />
        ) : (
          <span class="badge">
            {playing ? <Play /> : <Pause />} {playing ? `Playing at ${whole(speed)}×` : "Paused"}
          </span>
        )}
      </div>
      <LatestEvent />
    </footer>
  );
}

function TroubleSwitch() {
  const { controls, playback, stream } = useSession();
  const on = playback.value.pauseOnTrouble;
  return (
    <label class="switch trouble-switch" title="Pause at the next warning, eviction, OOM kill or preemption">
      <input
        type="checkbox"
        role="switch"
        checked={on}
        disabled={stream.status.value !== "live"}
        onChange={() => controls.setPauseOnTrouble(!on)}
      />
      <OctagonPause />
      <span>Pause on trouble</span>
    </label>
  );
}

/** Whoever moves the clock wants to see what comes of it, and not the past. */
function goOn(session: Session, how: "togglePlay" | "step" | "nextEvent" | "settle") {
  if (how !== "togglePlay" || !session.playback.value.playing) leaveThePast(session);
  session.controls[how]();
}

/** Whether a run, whoever started it, has lasted long enough to be worth a Stop button. */
function useLongRun() {
  const running = useSession().running.value;
  const [long, setLong] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLong(running), running ? LONG_RUN_MS : 0);
    return () => clearTimeout(timer);
  }, [running]);
  return running && long;
}

function Controls() {
  const session = useSession();
  const { controls, playback, waitsForPlay, stream, undoable } = session;
  const { playing, speed } = playback.value;
  const offline = stream.status.value !== "live";
  const longRun = useLongRun();
  return (
    <>
      <Button
        look="primary"
        icon={playing ? Pause : Play}
        data-beckons={waitsForPlay.value}
        title="Play or pause (Space)"
        disabled={offline}
        onClick={() => goOn(session, "togglePlay")}
      >
        {playing ? "Pause" : "Play"}
      </Button>
      <Button
        icon={StepForward}
        title="Make one decision (full stop)"
        disabled={offline}
        onClick={() => goOn(session, "step")}
      >
        Step
      </Button>
      <Button
        icon={SkipForward}
        title="Skip to the next moment at which something happens"
        disabled={offline}
        onClick={() => goOn(session, "nextEvent")}
      >
        Next event
      </Button>
      <Button
        icon={longRun ? Square : FastForward}
        title={
          longRun ? "What it has done so far is kept" : "Run until nothing new would happen in the next hour"
        }
        disabled={offline}
        onClick={() => (longRun ? controls.stopRuns() : goOn(session, "settle"))}
      >
        {longRun ? "Stop the run" : "Run until settled"}
      </Button>
      <Button
        icon={Undo2}
        aria-label="Undo"
        title={`Undo${undoable.value ? `: ${undoable.value}` : ""} (Ctrl+Z)`}
        disabled={offline || !undoable.value}
        onClick={() => controls.undo()}
      />
      <select
        aria-label="Speed"
        title="Speed"
        value={speed}
        disabled={offline}
        onChange={({ currentTarget }) => controls.setSpeed(Number(currentTarget.value))}
      >
        {[...new Set([...SPEEDS, speed])]
          .sort((a, b) => a - b)
          .map((option) => (
            <option key={option} value={option}>
              {option}×
            </option>
          ))}
      </select>
    </>
  );
}

/** Of what happened in the latest instant, an ending matters most, then a warning. */
function mostTelling(feed: FeedItem[]) {
  const instant = feed.filter((item) => item.at === feed.at(-1)?.at);
  return (
    instant.findLast((item) => item.ending) ?? instant.findLast((item) => item.warning) ?? instant.at(-1)
  );
}

function LatestEvent() {
  const { feed, playback, waitsForPlay, info } = useSession();
  const latest = mostTelling(feed.value);
  const { halted } = playback.value;
  return (
    <div class="latest" role="status" aria-label="Latest event">
      {halted && <p class="hint halted">{halted}</p>}
      {info.canEdit && waitsForPlay.value && !halted && (
        <p class="hint nudge">Paused, and the cluster has work to do. Press Play.</p>
      )}
      {latest ? (
        <button title={latest.sentence} onClick={() => showSubject(latest)}>
          <EventGlyph item={latest} />
          <span>
            <Ticked text={latest.sentence} />
          </span>
        </button>
      ) : (
        !waitsForPlay.value && <p class="hint">Nothing has happened yet.</p>
      )}
    </div>
  );
}

function listenForKeys(session: Session) {
  const { info, controls, glimpse, undoable } = session;
  const onKey = (event: KeyboardEvent) => {
    const within = (selector: string) => event.target instanceof Element && event.target.closest(selector);
    if (event.altKey || within("dialog, .cm-editor")) return;
    if (event.key === "Escape") {
      if (glimpse.value) glimpse.value = null;
      else if (panel.value) show(null);
    }
    if (!info.canEdit || within("input, select")) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key === "z" && !event.shiftKey && undoable.value) controls.undo();
      return;
    }
    if (event.key === ".") goOn(session, "step");
    if (event.key === " " && !within("button, a, summary")) {
      event.preventDefault();
      goOn(session, "togglePlay");
    }
  };
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
