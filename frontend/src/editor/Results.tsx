import { Check, Info, OctagonX } from "lucide-preact";
import type { Result } from "../api/types";
import { isRefusal } from "../ui/Notices";
import { Ticked } from "../ui/Text";

/** The API server's answer for each object, refusals first. */
export function Results({ results }: { results: Result[] }) {
  return (
    <ul class="results" tabIndex={0} aria-label="The API server's answers">
      {results
        .toSorted((a, b) => Number(isRefusal(b)) - Number(isRefusal(a)))
        .map((result) => (
          <li data-alarm={isRefusal(result)}>
            {isRefusal(result) ? <OctagonX class="bad" aria-label="Refused" /> : <Check />}
            <div>
              <samp>
                {isRefusal(result) && <b>{result.code} </b>}
                {result.message}
              </samp>
              {result.warnings?.map((warning) => (
                <p class="hint">
                  <Info /> <Ticked text={warning} />
                </p>
              ))}
            </div>
          </li>
        ))}
    </ul>
  );
}
