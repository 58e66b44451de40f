import { Check, Circle, CircleCheck, Lightbulb, ListChecks, Play, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { server } from "../api/client";
import type { Challenge, Judgement } from "../api/types";
import { navigate } from "../router";
import { runToEnd } from "../session/controls";
import { openLesson } from "../start/launch";
import { markSolved } from "../start/solved";
import { Button } from "../ui/Button";
import { useLoaded } from "../ui/hooks";
import { attempt } from "../ui/Notices";
import { Prose, Ticked } from "../ui/Text";
import type { Lesson } from "./lesson";

/** A verdict holds only until someone acts again. */
export function useJudging({ session }: Lesson) {
  const [latest, setLatest] = useState<{ judgement: Judgement; revision: number } | null>(null);
  const [busy, setBusy] = useState(false);
  const check = async () => {
    if (busy) return;
    setBusy(true);
    await attempt(async () => {
      // The verdict is on a settled cluster, so that is what the bars should show.
      await runToEnd(session.client, { until: "settled" });
      const { revision } = await session.client.info();
      const judgement = await session.client.judgeChallenge();
      if (judgement.solved) markSolved(session.info.lesson);
      setLatest({ judgement, revision });
    });
    setBusy(false);
  };
  return {
    judgement: latest && session.acted.value <= latest.revision ? latest.judgement : null,
    busy,
    check,
  };
}

type Judging = ReturnType<typeof useJudging>;

export function Goals({ challenge, judgement }: { challenge: Challenge; judgement?: Judgement | null }) {
  return (
    <ul class="goals" aria-label="Goals">
      {challenge.goals.map(({ text }, index) => {
        const verdict = judgement?.goals[index];
        return (
          <li>
            {!verdict && <Circle class="muted" />}
            {verdict &&
              (verdict.holds ? (
                <Check class="good" aria-label="Met" />
              ) : (
                <X class="bad" aria-label="Not met" />
              ))}
            <div>
              <Ticked text={text} />
              {verdict?.seen && (
                <details class="hint">
                  <summary>What was checked</summary>
                  {verdict.seen}
                </details>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

const comeIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

export function Trouble({ judgement }: { judgement: Judgement | null }) {
  if (!judgement?.trouble.length) return null;
  return (
    <div class="outcome" ref={comeIntoView}>
      <Prose text={`Played on in a copy: ${judgement.trouble.join(" ")}`} />
    </div>
  );
}

/** One hint at a time, and after the last of them the solution. */
export function HintButton(props: { challenge: Challenge; given: number; onClick: () => void }) {
  const { hints = [], solution = [] } = props.challenge;
  if (props.given >= hints.length + Number(solution.length > 0)) return null;
  return (
    <Button look="quiet" icon={Lightbulb} onClick={props.onClick}>
      {props.given < hints.length ? `Hint ${props.given + 1} of ${hints.length}` : "Show a solution"}
    </Button>
  );
}

export function Hints(props: { challenge: Challenge; given: number; solve: () => Promise<void> }) {
  const { challenge, given, solve } = props;
  const { hints = [], solution = [] } = challenge;
  const showsSolution = given > hints.length;
  return (
    <div class="hints" key={given} ref={given ? comeIntoView : undefined}>
      {hints.slice(0, given).map((hint) => (
        <p>
          <Lightbulb /> <Ticked text={hint} />
        </p>
      ))}
      {showsSolution && <Solution steps={solution} solve={solve} />}
    </div>
  );
}

function Solution({ steps, solve }: { steps: object[]; solve: () => Promise<void> }) {
  const { value: yaml } = useLoaded(() => server.toYaml({ solution: steps }));
  return (
    <>
      <Button icon={Play} onClick={() => void attempt(solve)}>
        Do it for me
      </Button>
      <pre tabIndex={0}>{yaml}</pre>
    </>
  );
}

export function CheckButton({ lesson, judging }: { lesson: Lesson; judging: Judging }) {
  const { judgement, busy, check } = judging;
  const { value: lessons = [] } = useLoaded(server.lessons);
  const position = lessons.findIndex(({ slug }) => slug === lesson.session.info.lesson);
  const next = position < 0 ? undefined : lessons[position + 1];
  const goOn = () => (next ? void attempt(() => openLesson(next.slug)) : navigate("/"));
  return (
    <>
      {judgement?.solved ? (
        <Button look="primary" onClick={goOn} title={next?.title}>
          {next ? "Next lesson" : "All lessons"}
        </Button>
      ) : (
        <Button look="primary" icon={ListChecks} aria-disabled={busy} onClick={() => void check()}>
          Check my work
        </Button>
      )}
      <span role="status" class="verdict">
        {judgement?.solved && (
          <b class="good">
            <CircleCheck /> Solved
          </b>
        )}
        {judgement && !judgement.solved && "Not yet"}
      </span>
    </>
  );
}
