import "./history.css";
import { useEffect, useState } from "preact/hooks";
import { Tables } from "../advice/Tables";
import type { Moment, When } from "../api/types";
import { stopwatch } from "../format";
import { useGlimpse } from "../glimpse/glimpse";
import { NotLoaded } from "../panels/ObjectTabs";
import { PanelHeader } from "../panels/PanelHeader";
import { useSession } from "../session/session";
import { useLoaded } from "../ui/hooks";
import { Branches } from "./Branches";
import { compareWithNow, compareWithSandbox, lookBack, type Look } from "./looks";

const MOMENTS_LISTED = 200;
const SECOND_MS = 1000;

export function HistoryPanel() {
  const session = useSession();
  const { client, revision, acted } = session;
  const { value: history, error } = useLoaded(() => client.history(MOMENTS_LISTED), revision.value);
  const glimpse = useGlimpse<Look>();
  useEffect(glimpse.close, [acted.value]);
  const visit = (when: When, label: string) => {
    const compare = () => void glimpse.open(() => compareWithNow(session, when));
    void glimpse.open(() => lookBack(session, when, label, compare));
  };

  if (glimpse.shown?.answer) {
    return (
      <section class="panel" aria-label="Differences">
        <PanelHeader title="Differences" />
        <Tables tables={glimpse.shown.answer.evidence} />
      </section>
    );
  }
  return (
    <section class="panel" aria-label="History" aria-busy={glimpse.loading}>
      <PanelHeader title="History">
        <span class="hint">Select a moment to see it, and then rewind, fork or compare.</span>
      </PanelHeader>
      <Branches onCompare={(other) => void glimpse.open(() => compareWithSandbox(session, other))} />
      {history ? (
        <>
          <Scrubber earliest={history.earliest} shown={glimpse.shown} onPick={(now) => visit({ now }, "")} />
          <ol class="feed moments">
            {history.results.map((moment) => (
              <MomentLine
                key={moment.revision}
                moment={moment}
                shown={glimpse.shown?.when?.revision === moment.revision}
                onPick={() => visit({ revision: moment.revision }, moment.label)}
              />
            ))}
          </ol>
          {history.next && (
            <p class="hint">Showing the latest {MOMENTS_LISTED}. The slider reaches the rest.</p>
          )}
        </>
      ) : (
        <NotLoaded error={error} />
      )}
    </section>
  );
}

function MomentLine({ moment, shown, onPick }: { moment: Moment; shown: boolean; onPick: () => void }) {
  return (
    <li data-undone={moment.undone}>
      <button aria-pressed={shown} onClick={onPick}>
        <time>{stopwatch(moment.now)}</time> <span>{moment.label}</span>{" "}
        {moment.undone && <span class="badge">undone</span>}
      </button>
    </li>
  );
}

function Scrubber(props: { earliest: number; shown: Look | null; onPick: (now: number) => void }) {
  const { earliest, shown, onPick } = props;
  const present = useSession().picture.value?.now ?? 0;
  const [held, setHeld] = useState<number | null>(null);
  useEffect(() => setHeld(null), [shown]);
  const at = held ?? shown?.scenes[0]?.session.picture.value?.now ?? present;
  if (present - earliest < SECOND_MS) return null;
  return (
    <label class="scrubber">
      <input
        type="range"
        aria-label="Time to look back at"
        aria-valuetext={stopwatch(at)}
        min={earliest}
        max={present}
        step={SECOND_MS}
        value={at}
        onInput={({ currentTarget }) => setHeld(currentTarget.valueAsNumber)}
        onChange={({ currentTarget }) => onPick(currentTarget.valueAsNumber)}
      />
      <time>{stopwatch(at)}</time>
    </label>
  );
}
