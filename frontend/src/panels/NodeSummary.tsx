import type { NodeRow } from "../api/types";
import { bytes, cores, whole } from "../format";
import { useSession } from "../session/session";

export function NodeSummary({ node }: { node: NodeRow }) {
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
    Zone: node.zone,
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
