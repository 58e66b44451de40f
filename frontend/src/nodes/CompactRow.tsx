import { Ban, TriangleAlert } from "lucide-preact";
import type { NodeRow } from "../api/types";
import { percent, plural, whole } from "../format";
import { useChange } from "../glimpse/changes";
import { useSession } from "../session/session";
import { DropVerdict } from "../stage/DropVerdict";
import type { Measure } from "../stage/measure";
import { reserved } from "./scale";

export function CompactRow({ node, axis, measure }: { node: NodeRow; axis: number; measure: Measure }) {
  const session = useSession();
  const change = useChange(node.name);
  const { clock, filter } = session;
  const used = measure.hasUsage ? clock.read(node.system) + clock.read(node.used) : null;
  const booked = reserved(node) + node.requested;
  const matching = filter.isOn.value ? node.pods?.filter(filter.matchesPod).length : undefined;
  const troubles = [...(node.ready ? [] : ["NotReady"]), ...node.pressures];
  const facts = [node.name, ...troubles, `${measure.format(node.requested)} requested`];
  if (used !== null) facts.push(`${measure.format(used)} used`);
  return (
    <button
      class="compact-node"
      data-node={node.name}
      data-faded={matching === 0}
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
        <span class="hint">
          {!!matching && <b>{whole(matching)} of </b>}
          {plural(node.podCount, "pod")}
        </span>
      </span>
      <span class="gauge" style={{ width: percent(node.capacity, axis) }}>
        <span class="gauge-fill" style={{ width: percent(used ?? booked, node.capacity) }} />
        {used !== null && <span class="gauge-tick" style={{ left: percent(booked, node.capacity) }} />}
      </span>
      <DropVerdict node={node} />
    </button>
  );
}
