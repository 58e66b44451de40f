import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { NodeRow, PodMark } from "../api/types";
import { podKey } from "../ui/Pod";

export interface NodeChange {
  isNew: boolean;
  arrived: PodMark[];
  left: PodMark[];
}

/** By node, leaving out those that stay as they are. */
export type Changes = Map<string, NodeChange>;

/** A pod that is made again under its name, but with other numbers, counts as another. */
const identity = (pod: PodMark) => [podKey(pod), pod.request, pod.limit, pod.cpuRequest, pod.priority].join();

const outline = (node: NodeRow) => [node.requested, node.podCount, node.cordoned, node.taints].join();

function missingFrom(others: PodMark[], pods: PodMark[]) {
  const known = new Set(others.map(identity));
  return pods.filter((pod) => !known.has(identity(pod)));
}

export function changesBetween(before: NodeRow[], after: NodeRow[]): Changes {
  const earlier = new Map(before.map((node) => [node.name, node]));
  const changes: Changes = new Map();
  for (const node of after) {
    const old = earlier.get(node.name);
    // A closed row does not list its pods, so only its sums can be compared.
    const [was, is] = node.pods && old?.pods !== null ? [old?.pods ?? [], node.pods] : [[], []];
    const change = { isNew: !old, arrived: missingFrom(was, is), left: missingFrom(is, was) };
    if (!old || outline(old) !== outline(node) || change.arrived.length + change.left.length)
      changes.set(node.name, change);
  }
  return changes;
}

export const ChangesContext = createContext<Changes | undefined>(undefined);

export const useChange = (node: string) => useContext(ChangesContext)?.get(node);
