import { FastForward, Pause, Play, Square, StepForward, Undo2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { FeedItem } from "../api/types";
import { whole } from "../format";
import { EventGlyph, showSubject } from "../panels/Feed";
import { panel, show } from "../router";
import { useSession, type Session } from "../session/session";
import { Button } from "../ui/Button";
import { Stopwatch } from "../ui/Countdown";
import { Ticked } from "../ui/Text";

const SPEEDS = [1, 5, 10, 30, 60, 300, 600];

export function Transport() {
  const session = useSession();
  useEffect(() => listenForKeys(session), [session]);
  const { playing, speed } = session.playback.value;
  return (
    <footer class="transport">
      <div class="transport-controls">
        {session.info.canEdit ? (
          <Controls />
        ) : (
          <span class="badge">
            {playing ? <Play /> : <Pause />} {playing ? `Playing at ${whole(speed)}×` : "Paused"}
          </span>
        )}
        <Stopwatch />
      </div>
      <LatestEvent />
    </footer>
  );
}

function Controls() {
  const { controls, playback, waitsForPlay, stream, undoable } = useSession();
  const { playing, speed } = playback.value;
  const offline = stream.status.value !== "live";
  const longRun = controls.longRun.value;
  return (
    <>
      <Button
        look="primary"
        icon={playing ? Pause : Play}
        data-beckons={waitsForPlay.value}
        title="Play or pause (Space)"
        disabled={offline}
        onClick={() => controls.togglePlay()}
      >
        {playing ? "Pause" : "Play"}
      </Button>
      <Button
        icon={StepForward}
        title="Make one decision (full stop)"
        disabled={offline}
        onClick={() => controls.step()}
      >
        Step
      </Button>
      <Button
        icon={longRun === null ? FastForward : Square}
        title="Run until nothing new would happen in the next hour"
        disabled={offline}
        onClick={() => (longRun === null ? controls.settle() : controls.stopRun(longRun))}
      >
        {longRun === null ? "Run until settled" : "Stop the run"}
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
      {halted && <p class="hint">{halted}</p>}
      {info.canEdit && waitsForPlay.value && (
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

function listenForKeys({ info, controls, glimpse, undoable }: Session) {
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
    if (event.key === ".") controls.step();
    if (event.key === " " && !within("button, a, summary")) {
      event.preventDefault();
      controls.togglePlay();
    }
  };
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
