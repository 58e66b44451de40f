import { Check, Info, X } from "lucide-preact";
import type { Explanation } from "../api/types";
import { bytes, stopwatch, whole } from "../format";
import { podKey } from "../ui/Pod";
import { Ticked, Verbatim } from "../ui/Text";

type Props = { explanation: Explanation };

const NODES_COMPARED = 3;

export function Verdict({ explanation }: Props) {
  return (
    <>
      <p class="verdict">
        <Ticked text={explanation.verdict} />
      </p>
      {explanation.ranking.length > 0 && <Ranking explanation={explanation} />}
    </>
  );
}

export function Evidence({ explanation }: Props) {
  const { details, message, caveats, nodes } = explanation;
  return (
    <>
      {details.map((detail) => (
        <p>
          <Ticked text={detail} />
        </p>
      ))}
      {message && <Verbatim text={message} />}
      {caveats.map((caveat) => (
        <p class="caveat">
          <Info aria-label="Not modelled" />
          <span>
            <Ticked text={caveat} />
          </span>
        </p>
      ))}
      {nodes.length > 0 && <Scores explanation={explanation} />}
      {nodes.length > 0 && <NodeVerdicts explanation={explanation} />}
      <Containers explanation={explanation} />
    </>
  );
}

export function Heads({ names }: { names: string[] }) {
  return (
    <thead>
      <tr>
        {names.map((name) => (
          <th scope="col">{name}</th>
        ))}
      </tr>
    </thead>
  );
}

function Ranking({ explanation: { ranking, pod } }: Props) {
  return (
    <table>
      <caption>Eviction ranking, as it stood</caption>
      <Heads names={["Pod", "Above request", "Priority", "Used"]} />
      <tbody>
        {ranking.map((line, index) => (
          <tr key={podKey(line)} aria-current={podKey(line) === podKey(pod)}>
            <th scope="row">
              {index + 1}. {line.name} {line.critical && <span class="badge">critical</span>}
            </th>
            <td>{line.usage > line.request ? bytes(line.usage - line.request) : "no"}</td>
            <td>{whole(line.priority)}</td>
            <td>{bytes(line.usage)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const total = (scores: Record<string, number>) =>
  Object.values(scores).reduce((sum, score) => sum + score, 0);

/** Plugins run down the side, since their names are long and the panel is narrow. */
function Scores({ explanation: { nodes } }: Props) {
  const scored = nodes.filter((node) => Object.keys(node.scores).length);
  const best = scored.slice(0, NODES_COMPARED);
  if (!best[0] || best.length < 2) return null;
  return (
    <table class="scores">
      <caption>Weighted scores{best.length < scored.length && ` of the best ${best.length} nodes`}</caption>
      <Heads names={["Plugin", ...best.map((node) => node.name)]} />
      <tbody>
        {Object.keys(best[0].scores).map((plugin) => (
          <tr key={plugin} data-tied={best.every((node) => node.scores[plugin] === best[0]?.scores[plugin])}>
            <th scope="row">{plugin}</th>
            {best.map((node) => (
              <td>{node.scores[plugin]}</td>
            ))}
          </tr>
        ))}
        <tr aria-current>
          <th scope="row">Total</th>
          {best.map((node) => (
            <td>{total(node.scores)}</td>
          ))}
        </tr>
      </tbody>
    </table>
  );
}

function NodeVerdicts({ explanation: { nodes, decidedAt, pod } }: Props) {
  return (
    <table>
      <caption>
        Each node{decidedAt !== null && `, as the scheduler saw it at ${stopwatch(decidedAt)}`}
      </caption>
      <tbody>
        {nodes.map(({ name, fits, reasons, scores }) => (
          <tr key={name} aria-current={name === pod.node}>
            <th scope="row">
              {fits ? <Check /> : <X class="bad" />} {name}
            </th>
            <td class="wraps">
              {fits
                ? Object.keys(scores).length
                  ? `fits, scores ${total(scores)}`
                  : "fits"
                : reasons.join("\n")}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Containers({ explanation: { containers } }: Props) {
  return (
    <table>
      <caption>Memory by container</caption>
      <Heads names={["Container", "Request", "Limit", "Restarts"]} />
      <tbody>
        {containers.map(({ name, request, limit, restarts }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{request ? bytes(request) : "none"}</td>
            <td>{limit === null ? "none" : bytes(limit)}</td>
            <td>{restarts}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
