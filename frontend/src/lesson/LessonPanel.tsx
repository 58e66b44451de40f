import "./lesson.css";
import {
  ArrowRight,
  Check,
  ChevronDown,
  ChevronUp,
  Pencil,
  Play,
  RotateCcw,
  SkipForward,
  X,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { Results } from "../editor/Results";
import { plural } from "../format";
import { navigate, show, shownObject } from "../router";
import { useSession } from "../session/session";
import { openLesson, openScenario } from "../start/launch";
import { Button, IconButton } from "../ui/Button";
import { Countdown } from "../ui/Countdown";
import { attempt } from "../ui/Notices";
import { Alarm, Prose } from "../ui/Text";
import type { LessonPlayer } from "./player";
import type { Progress } from "./progress";

export function LessonPanel({ lesson }: { lesson: LessonPlayer }) {
  const { info } = useSession();
  const [folded, setFolded] = useState(false);
  const progress = lesson.progress.value;
  const { chapters, chapter: index, phase } = progress;
  const chapter = chapters[index];
  const done = phase === "done";
  const own = <T extends { chapter: number }>(items: T[]) => items.filter((item) => item.chapter === index);
  const verdicts = own(progress.verdicts);
  const refusals = own(progress.refusals);
  // An outcome tells how the scenario went as written, which is not so once a check fails.
  const outcome = done && verdicts.every(({ holds }) => holds) && chapter?.outcome;
  const restart = () => openScenario(lesson.source, info.lesson || undefined);
  return (
    <section class="lesson" aria-label="Puzzle" data-phase={phase} data-beside={!!shownObject.value}>
      <header>
        <ol class="chapter-dots" aria-hidden="true">
          {chapters.map((_, at) => (
            <li data-reached={at < index || (at === index && done)} data-current={at === index} />
          ))}
        </ol>
        <span class="hint">
          {index + 1} of {chapters.length}
        </span>
        <IconButton icon={RotateCcw} label="Restart the puzzle" onClick={() => void attempt(restart)} />
        <IconButton icon={Pencil} label="Change the scenario" onClick={() => show("scenario")} />
        <IconButton
          icon={folded ? ChevronDown : ChevronUp}
          label={folded ? "Show the text" : "Hide the text"}
          onClick={() => setFolded(!folded)}
        />
      </header>
      <div class="lesson-body" key={`${index} ${String(done)}`} hidden={folded} aria-live="polite">
        <h2>{chapter?.title}</h2>
        {(!outcome || index === 0) && <Prose text={chapter?.text ?? ""} />}
        {outcome && (
          <div class="outcome">
            <Prose text={outcome} />
          </div>
        )}
        {refusals.length > 0 && <Results results={refusals} />}
        {done && verdicts.length > 0 && <Checks verdicts={verdicts} />}
      </div>
      {lesson.error.value && <Alarm>{lesson.error.value}</Alarm>}
      <div class="buttons">
        <TheButton lesson={lesson} />
      </div>
    </section>
  );
}

/** One button leads through the whole lesson, and it keeps the focus as its job changes. */
function TheButton({ lesson }: { lesson: LessonPlayer }) {
  const { controls, playback } = useSession();
  const { phase, chapter, chapters, verdicts } = lesson.progress.value;
  const stopAt = controls.stopAt.value;
  const play = () => void lesson.playChapter();
  const finished = phase === "done" && chapter + 1 >= chapters.length;
  const job = () => {
    if (lesson.error.value) return { children: "Try again", icon: RotateCcw, onClick: play };
    if (phase === "ready") return { children: "Play this chapter", icon: Play, onClick: play };
    if (finished) return { children: "More puzzles", icon: ArrowRight, onClick: () => navigate("/") };
    if (phase === "done")
      return { children: "Next chapter", icon: ArrowRight, onClick: () => lesson.nextChapter() };
    if (stopAt !== null)
      return { children: "Skip ahead", icon: SkipForward, onClick: () => controls.skipToStop() };
    return { children: "Playing…", icon: Play, "aria-disabled": true };
  };
  return (
    <>
      <Button look={phase === "playing" ? "plain" : "primary"} {...job()} />
      {stopAt !== null && (
        <span class="hint">
          <Countdown to={stopAt} /> to go{!playback.value.playing && ", paused"}
        </span>
      )}
      {finished && (
        <span class="hint">
          The end
          {verdicts.length > 0 &&
            `: ${verdicts.filter(({ holds }) => holds).length} of ${plural(verdicts.length, "check")} held`}
          .
        </span>
      )}
    </>
  );
}

function Checks({ verdicts }: { verdicts: Progress["verdicts"] }) {
  const failed = verdicts.filter(({ holds }) => !holds).length;
  return (
    <details class="checks" open={failed > 0}>
      <summary>
        {failed ? <X class="bad" /> : <Check />}{" "}
        {failed ? `${plural(failed, "check")} did not hold` : `${plural(verdicts.length, "check")} held`}
      </summary>
      <ul>
        {verdicts.map(({ holds, wanted, seen }) => (
          <li data-holds={holds}>
            {holds ? <Check aria-label="Held" /> : <X class="bad" aria-label="Did not hold" />}
            <div>
              {wanted}
              {!holds && <p class="bad">Instead: {seen}</p>}
            </div>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** For someone who follows a link into a puzzle that another browser is playing. */
export function LessonInvitation({ slug }: { slug: string }) {
  return (
    <section class="lesson">
      <p class="hint">This sandbox began as a puzzle. Its chapters are in the browser that started it.</p>
      <div class="buttons">
        <Button icon={Play} onClick={() => void attempt(() => openLesson(slug))}>
          Start your own copy
        </Button>
      </div>
    </section>
  );
}
