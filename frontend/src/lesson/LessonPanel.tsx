import "./lesson.css";
import {
  ArrowRight,
  ChevronDown,
  ChevronUp,
  Flag,
  Pencil,
  Play,
  RotateCcw,
  SkipForward,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { BackToClass, Seat } from "../classroom/Seat";
import { Results } from "../editor/Results";
import { navigate, show, shownObject } from "../router";
import { openScenario } from "../start/launch";
import { Button, IconButton } from "../ui/Button";
import { Countdown } from "../ui/Countdown";
import { attempt } from "../ui/Notices";
import { Alarm, Prose } from "../ui/Text";
import { CheckButton, Goals, HintButton, Hints, Trouble, useJudging } from "./Challenge";
import { Checks } from "./Checks";
import type { Lesson } from "./lesson";
import type { LessonPlayer } from "./player";
import { PredictionCard } from "./Prediction";
import { sourceOf, type Teaching } from "./teaching";

export function LessonPanel({ lesson, player }: Teaching) {
  const [folded, setFolded] = useState(false);
  const [hintsGiven, setHintsGiven] = useState(0);
  const judging = useJudging(lesson);
  const { chapter, challenge, outcome } = lesson;
  const { chapter: index, phase, checks, refusals } = lesson.place.value;
  const done = phase === "done";
  const isOffScript = done && !!chapter?.outcome && !outcome;
  return (
    <section class="lesson" aria-label="Lesson" data-phase={phase} data-beside={!!shownObject.value}>
      <header>
        <Progress lesson={lesson} />
        {player && <Shortcuts lesson={lesson} player={player} />}
        <IconButton
          icon={folded ? ChevronDown : ChevronUp}
          label={folded ? "Show the text" : "Hide the text"}
          onClick={() => setFolded(!folded)}
        />
      </header>
      <div
        class="lesson-body"
        key={`${index} ${String(done)}`}
        hidden={folded}
        aria-live="polite"
        tabIndex={0}
      >
        <h2>{chapter?.title}</h2>
        {(!outcome || index === 0) && <Prose text={chapter?.text ?? ""} />}
        {outcome && (
          <div class="outcome">
            <Prose text={outcome} />
          </div>
        )}
        {chapter?.predict && <PredictionCard lesson={lesson} player={player} predict={chapter.predict} />}
        {refusals.length > 0 && <Results results={refusals} />}
        {isOffScript && (
          <Alarm>
            The cluster is not as the lesson expects, so its explanation may not hold. Carry on exploring, or
            restart the lesson with the arrow above.
          </Alarm>
        )}
        {done && checks.length > 0 && <Checks verdicts={checks} folded={isOffScript} />}
        {challenge && <Goals challenge={challenge} judgement={judging.judgement} />}
        <Trouble judgement={judging.judgement} />
        {challenge && player && done && (
          <Hints
            challenge={challenge}
            given={hintsGiven}
            solve={() => player.playSolution().then(judging.check)}
          />
        )}
      </div>
      {player?.error.value && <Alarm>{player.error.value}</Alarm>}
      <div class="buttons">
        {!player && <Seat lesson={lesson} />}
        {player && challenge && done && <CheckButton lesson={lesson} judging={judging} />}
        {player && challenge && done && !judging.judgement?.solved && (
          <HintButton
            challenge={challenge}
            given={hintsGiven}
            onClick={() => setHintsGiven(hintsGiven + 1)}
          />
        )}
        {player && !(challenge && done) && <TheButton lesson={lesson} player={player} />}
        {player && <BackToClass />}
      </div>
    </section>
  );
}

export function Progress({ lesson }: { lesson: Lesson }) {
  const { chapter, phase } = lesson.place.value;
  return (
    <>
      <ol class="chapter-dots" aria-hidden="true">
        {lesson.chapters.map((_, at) => (
          <li
            data-reached={at < chapter || (at === chapter && phase === "done")}
            data-current={at === chapter}
          />
        ))}
      </ol>
      <span class="hint">
        {chapter + 1} of {lesson.chapters.length}
      </span>
    </>
  );
}

interface Leading {
  lesson: Lesson;
  player: LessonPlayer;
}

function Shortcuts({ lesson, player }: Leading) {
  const restart = async () => openScenario(await sourceOf(lesson), lesson.session.info.lesson || undefined);
  return (
    <>
      {lesson.scenario.challenge && !lesson.isAtLast && (
        <IconButton
          icon={Flag}
          label="Skip to the challenge"
          disabled={lesson.place.value.phase === "playing"}
          onClick={() => void player.skipToChallenge()}
        />
      )}
      <IconButton icon={RotateCcw} label="Restart the lesson" onClick={() => void attempt(restart)} />
      <IconButton icon={Pencil} label="Change the scenario" onClick={() => show("scenario")} />
    </>
  );
}

/** One button leads through the whole lesson, and it keeps the focus as its job changes. */
function TheButton({ lesson, player }: Leading) {
  const { controls, playback, classroom } = lesson.session;
  const { phase } = lesson.place.value;
  const stopAt = controls.stopAt.value;
  const awaitsGuess = phase === "ready" && !!lesson.chapter?.predict && !classroom.value?.students;
  const job = () => {
    if (player.error.value) return { children: "Try again", icon: RotateCcw };
    if (phase === "ready") return { children: "Play this chapter", icon: Play };
    if (phase === "done" && lesson.isAtLast)
      return { children: "All lessons", icon: ArrowRight, onClick: () => navigate("/") };
    if (phase === "done") return { children: "Next chapter", icon: ArrowRight };
    if (!player.isPlaying.value)
      return { children: "Carry on here", icon: Play, title: "If the tab that was playing it has closed" };
    if (stopAt !== null) return { children: "Skip ahead", icon: SkipForward };
    return { children: "Playing…", icon: Play, "aria-disabled": true };
  };
  return (
    <>
      <Button
        look={phase === "playing" || awaitsGuess ? "plain" : "primary"}
        onClick={() => player.goOn()}
        {...job()}
      />
      {awaitsGuess && <span class="hint">or pick an answer first</span>}
      {stopAt !== null && (
        <span class="hint">
          <Countdown to={stopAt} /> to go{!playback.value.playing && ", paused"}
        </span>
      )}
    </>
  );
}
