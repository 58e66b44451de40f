import { Link2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { WhyButton } from "../advice/WhyButton";
import type { PodMark } from "../api/types";
import { bytes } from "../format";
import { podRef } from "../router";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Chips } from "../ui/Chips";
import { DEFAULT_SCHEDULER, podKey } from "../ui/Pod";
import { Ticked } from "../ui/Text";
import { Board } from "./Board";

const waitsForAnotherScheduler = (pod: PodMark) => pod.scheduler !== DEFAULT_SCHEDULER;

export function PendingTray({ pods, total }: { pods: PodMark[]; total: number }) {
  const { info } = useSession();
  // Replicas stuck for one reason share a line, but each pod that needs binding has its own.
  const groups = new Map<string, PodMark[]>();
  for (const pod of pods) {
    const key = waitsForAnotherScheduler(pod) ? podKey(pod) : pod.note;
    groups.set(key, [...(groups.get(key) ?? []), pod]);
  }
  return (
    <Board title="Pending" class="pending" shown={pods.length} total={total}>
      {total === 0 && <p class="hint">No pod is waiting for a node.</p>}
      <ul>
        {[...groups].map(([key, [first, ...rest]]) =>
          first ? (
            <li key={key}>
              <Chips
                pods={[first, ...rest]}
                atFirst={3}
                detail={(pod) => pod.request > 0 && <span class="hint">{bytes(pod.request)}</span>}
              />
              <p>
                <Ticked text={first.note} />
              </p>
              {info.canEdit && waitsForAnotherScheduler(first) && <BindForm pod={first} />}
              <WhyButton about={podRef(first)} />
            </li>
          ) : null,
        )}
      </ul>
    </Board>
  );
}

function BindForm({ pod: { namespace, name } }: { pod: PodMark }) {
  const { nodes, controls } = useSession();
  const [chosen, setChosen] = useState("");
  const node = chosen || nodes.value[0]?.name;
  if (!node) return null;
  return (
    <div class="bind">
      <select aria-label={`Node for ${name}`} value={node} onChange={(e) => setChosen(e.currentTarget.value)}>
        {nodes.value.map((row) => (
          <option key={row.name}>{row.name}</option>
        ))}
      </select>
      <Button
        icon={Link2}
        aria-label={`Bind ${name}`}
        onClick={() => controls.act({ bind: { namespace, name, node } })}
      >
        Bind
      </Button>
    </div>
  );
}
