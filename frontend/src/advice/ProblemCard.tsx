import type { Problem } from "../api/types";
import { qualified } from "../format";
import { Ticked, Verbatim } from "../ui/Text";
import { FixCard } from "./FixCard";
import { Tables } from "./Tables";

interface Props {
  problem: Problem;
  triedOn: number;
  /** Whether its fixes are in view from the start. */
  open: boolean;
}

export function ProblemCard({ problem, triedOn, open }: Props) {
  const { object, summary, message, evidence = [], fixes = [], noFix } = problem;
  const name = `${object.kind} ${qualified(object)}`;
  return (
    <section class="problem" aria-label={`Advice on ${name}`}>
      <h3 class="hint">{name}</h3>
      <p class="verdict">
        <Ticked text={summary} />
      </p>
      {(message || evidence.length > 0) && (
        <details class="fold" open={open && !fixes.length}>
          <summary>{message ? "Kubernetes’ words, and the evidence" : "The evidence"}</summary>
          {message && <Verbatim text={message} />}
          <Tables tables={evidence} />
        </details>
      )}
      {fixes.length > 0 && (
        <details class="fold" open={open}>
          <summary>{fixes.length === 1 ? "1 fix," : `${fixes.length} fixes, each`} tried on a copy</summary>
          {fixes.map((fix, index) => (
            <FixCard key={fix.title} fix={fix} triedOn={triedOn} best={index === 0} />
          ))}
        </details>
      )}
      {noFix && (
        <p>
          <Ticked text={noFix} />
        </p>
      )}
    </section>
  );
}
