// Being a pod's scheduler: whether it would fit a node, and binding it there.
import { signal } from "@preact/signals";
import type { SandboxClient } from "../api/client";
import type { NodeRow, PodMark, Spelled } from "../api/types";
import { attempt, isRefusal, notifyRefusals } from "../ui/Notices";
import { measureOf } from "./measure";

/** Judged on requests alone. Taints and affinity are for the scheduler to weigh, who is now the user. */
export function fitOf(pod: PodMark, node: NodeRow) {
  const lacking = Object.entries({ pods: 1, ...pod.requests })
    .filter(([resource, wanted]) => wanted > 0 && wanted > (node.free[resource] ?? 0))
    .map(([resource]) => measureOf(resource).noun);
  return { fits: !lacking.length, words: lacking.length ? `short of ${lacking.join(", ")}` : "requests fit" };
}

export const lastBinding = signal<{ pod: string; node: string; fits: boolean; spelled: Spelled } | null>(
  null,
);

export function bind(client: SandboxClient, pod: PodMark, node: NodeRow) {
  const action = { bind: { namespace: pod.namespace, name: pod.name, node: node.name } };
  lastBinding.value = null;
  void attempt(async () => {
    const [results, spelled] = await Promise.all([client.act(action), client.spell([action])]);
    if (results.some(isRefusal)) notifyRefusals(results);
    else lastBinding.value = { pod: pod.name, node: node.name, fits: fitOf(pod, node).fits, spelled };
  });
}
