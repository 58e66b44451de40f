import { Check, X } from "lucide-preact";
import type { Verdict } from "../api/types";
import { plural } from "../format";

export function Checks({ verdicts, folded }: { verdicts: Verdict[]; folded?: boolean }) {
  const failed = verdicts.filter(({ holds }) => !holds).length;
  return (
    <details class="checks" open={failed > 0 && !folded}>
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
