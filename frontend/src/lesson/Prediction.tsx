import { Check, X } from "lucide-preact";
import type { Prediction } from "../api/types";
import { vote } from "../classroom/student";
import { plural } from "../format";
import { presenting } from "../router";
import { attempt } from "../ui/Notices";
import { Ticked } from "../ui/Text";
import type { Teaching } from "./teaching";

const LETTERS = "ABCDEF";

/** The chapter's question: open for a choice, then waiting, then answered. */
export function PredictionCard({ lesson, player, predict }: Teaching & { predict: Prediction }) {
  const { client, classroom } = lesson.session;
  const { chapter, phase } = lesson.place.value;
  const { students = 0, tally = {} } = classroom.value ?? {};
  const guess = lesson.guesses.value[chapter];
  const isAnswered = phase === "done" && lesson.place.value.checks.every(({ holds }) => holds);
  const votes = Object.values(tally).reduce((sum, count) => sum + count, 0);
  // A student who saw the tally first would follow the crowd.
  const showsTally = students > 0 && (player !== null || phase === "done");
  const choose = (choice: number) => {
    if (!player) return void attempt(() => vote(client, choice).then(() => lesson.guess(choice)));
    lesson.guess(choice);
    if (!students && !presenting.value) player.goOn();
  };
  // Once it is settled, a reader alone needs only the right answer and their own.
  const matters = (choice: number) =>
    phase === "ready" || showsTally || choice === guess || (isAnswered && choice === predict.answer);
  return (
    <fieldset class="prediction" disabled={phase !== "ready"}>
      <legend>
        <Ticked text={predict.question} />
      </legend>
      {predict.choices.map((text, index) => {
        const choice = index + 1;
        const isRight = isAnswered && choice === predict.answer;
        const isWrong = isAnswered && !isRight && choice === guess;
        const count = tally[choice] ?? 0;
        return (
          <button
            hidden={!matters(choice)}
            aria-pressed={choice === guess}
            data-right={isRight}
            style={{ "--share": showsTally && votes ? count / votes : 0 }}
            onClick={() => choose(choice)}
          >
            <span class="letter">
              {isRight ? <Check aria-label="Right" /> : isWrong ? <X aria-label="Wrong" /> : LETTERS[index]}
            </span>
            <span>
              <Ticked text={text} />
            </span>
            {showsTally && (
              <b class="amount" title={plural(count, "vote")}>
                {count}
              </b>
            )}
          </button>
        );
      })}
      {showsTally && (
        <p class="hint">
          {votes} of {plural(students, "student")} voted.
        </p>
      )}
    </fieldset>
  );
}
