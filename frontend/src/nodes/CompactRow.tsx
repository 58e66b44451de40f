import { Ban, TriangleAlert } from "lucide-preact";
import type { NodeRow } from "../api/types";
import { bytes, percent, plural } from "../format";
import { useChange } from "../glimpse/changes";
import { useSession } from "../session/session";
import { reserved } from "./scale";

export function CompactRow({ node, axis }: { node: NodeRow; axis: number }) {
  const session = useSession();
  const change = useChange(node.name);
  const used = session.clock.read(node.system) + session.clock.read(node.used);
  const troubles = [...(node.ready ? [] : ["NotReady"]), ...node.pressures];
  const facts = [node.name, ...troubles, `${bytes(node.requested)} requested`, `${bytes(used)} used`];
  return (
    <button
      class="compact-node"
      data-alarm={troubles.length > 0}
      data-changed={!!change}
      title={facts.join(", ")}
      aria-expanded={false}
      onClick={() => session.toggleNode(node.name)}
    >
      <span class="compact-name">
        {troubles.length > 0 && <TriangleAlert aria-label={troubles.join(", ")} />}
        {node.cordoned && <Ban aria-label="cordoned" />}
        <strong class="clip">{node.name}</strong>
        <span class="hint">{plural(node.podCount, "pod")}</span>
      </span>
      <span class="gauge" style={{ width: percent(node.capacity, axis) }}>
        <span class="gauge-fill" style={{ width: percent(used, node.capacity) }} />
        <span class="gauge-tick" style={{ left: percent(reserved(node) + node.requested, node.capacity) }} />
      </span>
    </button>
  );
}
