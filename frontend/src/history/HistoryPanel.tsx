import "./history.css";
import { Tables } from "../advice/Tables";
import type { Moment } from "../api/types";
import { stopwatch } from "../format";
import { NotLoaded } from "../panels/ObjectTabs";
import { PanelHeader } from "../panels/PanelHeader";
import { useSession } from "../session/session";
import { useLoaded } from "../ui/hooks";
import { Branches } from "./Branches";
import { compareWithSandbox, useLooks, type Look } from "./looks";

const MOMENTS_LISTED = 200;

export function HistoryPanel() {
  const session = useSession();
  const { client, revision } = session;
  const { value: history, error } = useLoaded(() => client.history(MOMENTS_LISTED), revision.value);
  const looks = useLooks();
  const shown: Look | null = session.glimpse.value;

  if (shown?.answer) {
    return (
      <section class="panel" aria-label="Differences">
        <PanelHeader title="Differences" />
        <Tables tables={shown.answer.evidence} />
      </section>
    );
  }
  return (
    <section class="panel" aria-label="History" aria-busy={looks.loading}>
      <PanelHeader title="History">
        <span class="hint">Select a moment to see it, and then rewind, fork or compare.</span>
      </PanelHeader>
      <Branches onCompare={(other) => void looks.open(() => compareWithSandbox(session, other))} />
      {history ? (
        <>
          <ol class="feed moments">
            {history.results.map((moment) => (
              <MomentLine
                key={moment.revision}
                moment={moment}
                shown={shown?.when?.revision === moment.revision}
                onPick={() => void looks.visit({ revision: moment.revision }, moment.label)}
              />
            ))}
          </ol>
          {history.next && <p class="hint">Showing the latest {MOMENTS_LISTED}.</p>}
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
