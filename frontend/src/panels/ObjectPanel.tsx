import { ArrowUpFromLine, Ban, CircleCheck, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { NodeRow, ObjectRef } from "../api/types";
import { bytes, cores, whole } from "../format";
import { nodeRef } from "../router";
import { DeleteDialog } from "../sandbox/DeleteDialog";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { EventsTab, YamlTab } from "./ObjectTabs";
import { PanelHeader } from "./PanelHeader";

export function ObjectPanel({ object }: { object: ObjectRef }) {
  const { info, nodes } = useSession();
  const node = object.kind === "Node" ? nodes.value.find(({ name }) => name === object.name) : undefined;
  const tabs = [...(node ? ["Summary"] : []), "YAML", "Events"];
  const [chosen, setTab] = useState<string | null>(null);
  const tab = chosen ?? tabs[0];
  const [deleting, setDeleting] = useState(false);
  const deleteButton = (
    <Button icon={Trash2} onClick={() => setDeleting(true)}>
      Delete
    </Button>
  );
  return (
    <section class="panel" aria-label={`${object.kind} ${object.name} in detail`}>
      <PanelHeader title={object.name}>
        <span class="hint">
          {object.kind}
          {object.namespace && ` in namespace ${object.namespace}`}
        </span>
      </PanelHeader>
      {info.canEdit && (
        <div class="buttons">
          {node ? <NodeButtons node={node}>{deleteButton}</NodeButtons> : deleteButton}
        </div>
      )}
      <Choice
        label="Show"
        options={tabs.map((name) => [name, name] as const)}
        value={tab}
        onChoose={(name) => setTab(name ?? null)}
      />
      {tab === "Summary" && node && <NodeSummary node={node} />}
      {tab === "YAML" && <YamlTab object={object} />}
      {tab === "Events" && <EventsTab object={object} />}
      {deleting && <DeleteDialog object={object} onClose={() => setDeleting(false)} />}
    </section>
  );
}

function NodeButtons({ node: { name, cordoned }, children }: { node: NodeRow; children: ComponentChildren }) {
  const { controls } = useSession();
  const [force, setForce] = useState(false);
  return (
    <>
      <Button
        icon={cordoned ? CircleCheck : Ban}
        title={cordoned ? "Take new pods again" : "Take no new pods"}
        onClick={() => controls.patchSpec(nodeRef(name), { unschedulable: !cordoned })}
      >
        {cordoned ? "Uncordon" : "Cordon"}
      </Button>
      <Button
        icon={ArrowUpFromLine}
        title="Cordon it and evict its pods"
        onClick={() => controls.act({ drain: { name, force, deleteEmptydirData: force } })}
      >
        Drain
      </Button>
      {children}
      <label class="hint option">
        <input type="checkbox" checked={force} onChange={() => setForce(!force)} />
        <span>
          Drain with <code>--force --delete-emptydir-data</code>
        </span>
      </label>
    </>
  );
}

function NodeSummary({ node }: { node: NodeRow }) {
  const { clock } = useSession();
  const facts = {
    "Memory capacity": bytes(node.capacity),
    "Allocatable to pods": bytes(node.allocatable),
    Requested: bytes(node.requested),
    "Used by pods": bytes(clock.read(node.used)),
    "Used outside pods": bytes(clock.read(node.system)),
    "Soft eviction past": node.softLine !== null && bytes(node.softLine),
    "Hard eviction past": node.hardLine < node.capacity && bytes(node.hardLine),
    "CPU requested": `${cores(node.cpuRequested)} of ${cores(node.cpuAllocatable)}`,
    Pods: whole(node.podCount),
    Taints: node.taints.join("\n") || "none",
  };
  return (
    <table>
      <tbody>
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td class="wraps">{value}</td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}
