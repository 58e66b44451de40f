import { Minus, Plus } from "lucide-preact";
import type { PodMark } from "../api/types";
import { podKey, PodName } from "../ui/Pod";
import type { NodeChange } from "./changes";

const MOST_NAMED = 4;

/** What a preview does to one node. */
export function ChangeChips({ change: { isNew, arrived, left } }: { change: NodeChange }) {
  return (
    <div class="chips changes">
      {isNew && (
        <span class="chip" data-change="arrives">
          <Plus /> new node
        </span>
      )}
      <Movers pods={left} change="leaves" />
      <Movers pods={arrived} change="arrives" />
    </div>
  );
}

function Movers({ pods, change }: { pods: PodMark[]; change: "arrives" | "leaves" }) {
  const Sign = change === "arrives" ? Plus : Minus;
  return (
    <>
      {pods.slice(0, MOST_NAMED).map((pod) => (
        <span key={podKey(pod)} class="chip" title={pod.name} data-change={change}>
          <Sign /> <PodName pod={pod} /> {change}
        </span>
      ))}
      {pods.length > MOST_NAMED && <span class="hint">and {pods.length - MOST_NAMED} more</span>}
    </>
  );
}
