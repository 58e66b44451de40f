import "./presenter.css";
import { ChevronLeft, ChevronRight, QrCode } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Results } from "../editor/Results";
import { Goals } from "../lesson/Challenge";
import { Checks } from "../lesson/Checks";
import { Progress } from "../lesson/LessonPanel";
import { PredictionCard } from "../lesson/Prediction";
import type { Teaching } from "../lesson/teaching";
import { panel, present, shownObject } from "../router";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Alarm, Ticked } from "../ui/Text";
import { JoinCode, Roster } from "./Class";

/** A full stop inside `code` ends nothing. */
const sentences = (text = "") => text.trim().match(/(?:`[^`]*`|.)+?(?:[.?!]["”)]?(?=\s)|$)/gs) ?? [];

function slidesOf(teaching: Teaching): ComponentChildren[] {
  const { chapter, challenge, outcome, place } = teaching.lesson;
  const { chapter: index, phase, checks, refusals } = place.value;
  const spoken = (text?: string) =>
    sentences(text).map((sentence) => (
      <p class="sentence">
        <Ticked text={sentence} />
      </p>
    ));
  const text = spoken(chapter?.text);
  const question = chapter?.predict ? [<PredictionCard {...teaching} predict={chapter.predict} />] : [];
  if (challenge) {
    const work = (
      <>
        <Goals challenge={challenge} />
        <Roster />
      </>
    );
    return [...text, work];
  }
  if (phase === "ready") return [...text, ...question];
  if (phase === "playing") return [question[0] ?? (index ? text.at(-1) : text[0])];
  return [
    ...(question.length ? question : index && outcome ? [] : text),
    ...(refusals.length ? [<Results results={refusals} />] : []),
    ...(checks.some(({ holds }) => !holds) ? [<Checks verdicts={checks} />] : spoken(outcome)),
  ];
}

/** The lesson for the back of the room, one sentence at a time. */
export function Presenter({ teaching }: { teaching: Teaching | null }) {
  const { controls, classroom } = useSession();
  const [showsCode, setShowsCode] = useState(!teaching);
  const place = teaching?.lesson.place.value;
  const passage = `${place?.chapter ?? 0} ${place?.phase ?? ""}`;
  const [reached, setReached] = useState({ passage, slide: 0 });
  const slide = reached.passage === passage ? reached.slide : 0;
  const slides = teaching ? slidesOf(teaching) : [];
  const isAtEnd = teaching?.lesson.isAtLast && place?.phase === "done" && slide + 1 >= slides.length;
  const back = () => setReached({ passage, slide: Math.max(0, slide - 1) });
  const forward = () => {
    if (!teaching) controls.togglePlay();
    else if (showsCode) setShowsCode(false);
    else if (slide + 1 < slides.length) setReached({ passage, slide: slide + 1 });
    else if (isAtEnd) present(false);
    else teaching.player?.goOn();
  };
  const pause = () => controls.togglePlay();
  // A clicker sends page keys, and `b` or a full stop from its third button.
  useKeys({ PageDown: forward, ArrowRight: forward, PageUp: back, ArrowLeft: back, b: pause, ".": pause });
  return (
    <section
      class="lesson presenter"
      aria-label="Presenter"
      data-phase={place?.phase}
      data-beside={!!shownObject.value}
    >
      {teaching && (
        <header>
          <Progress lesson={teaching.lesson} />
        </header>
      )}
      <div class="lesson-body" key={`${passage} ${slide}`} aria-live="polite" tabIndex={0}>
        <h2>{showsCode ? "Scan to join" : teaching?.lesson.chapter?.title}</h2>
        {showsCode && <JoinCode />}
        {showsCode ? <Roster /> : slides[slide]}
      </div>
      {teaching?.player?.error.value && <Alarm>{teaching.player.error.value}</Alarm>}
      <footer>
        <Button look="quiet" icon={QrCode} aria-pressed={showsCode} onClick={() => setShowsCode(!showsCode)}>
          {classroom.value?.students ? `${classroom.value.students} joined` : "Join"}
        </Button>
        {teaching && (
          <>
            <Button icon={ChevronLeft} aria-label="Back" title="Page Up" disabled={!slide} onClick={back} />
            <Button look="primary" icon={ChevronRight} title="Page Down" onClick={forward}>
              {isAtEnd ? "Finish" : "Next"}
            </Button>
          </>
        )}
      </footer>
    </section>
  );
}

function useKeys(jobs: Partial<Record<string, () => void>>) {
  const { glimpse } = useSession();
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping =
        event.target instanceof Element && event.target.closest("input, select, dialog, [role=slider]");
      if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
      const leaves = event.key === "Escape" && !glimpse.peek() && !panel.peek();
      const job = leaves ? () => present(false) : jobs[event.key];
      if (!job) return;
      event.preventDefault();
      event.stopPropagation();
      job();
    };
    addEventListener("keydown", onKey, { capture: true });
    return () => removeEventListener("keydown", onKey, { capture: true });
  });
}
