import { Check, OctagonX } from "lucide-preact";
import type { NodeRow } from "../api/types";
import { fitOf } from "./binding";
import { carried, hoveredNode } from "./carrying";

/** Marks a node as a place to drop the carried pod. */
export function DropVerdict({ node }: { node: NodeRow }) {
  const pod = carried.value;
  if (!pod) return null;
  const { fits, words } = fitOf(pod, node);
  return (
    <span class="landing" data-fits={fits} data-hovered={hoveredNode.value === node.name}>
      <span class="badge" data-alarm={!fits}>
        {fits ? <Check /> : <OctagonX />} <span class="clip">{words}</span>
      </span>
    </span>
  );
}
