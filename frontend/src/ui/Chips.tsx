import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { PodMark } from "../api/types";
import { PodChip, podKey } from "./Pod";

interface Props {
  pods: PodMark[];
  atFirst: number;
  detail: (pod: PodMark) => ComponentChildren;
  children?: ComponentChildren;
}

const needsAttention = (pod: PodMark) => pod.evictionRank === 1 || pod.state === "crash-looping";

/** The first few pods, and the rest on request. */
export function Chips({ pods, atFirst, detail, children }: Props) {
  const [all, setAll] = useState(false);
  const first = pods.filter((pod, index) => index < atFirst || needsAttention(pod));
  return (
    <div class="chips">
      {(all ? pods : first).map((pod) => (
        <PodChip key={podKey(pod)} pod={pod}>
          {detail(pod)}
        </PodChip>
      ))}
      {first.length < pods.length && (
        <button class="chip more" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "fewer" : `${pods.length - first.length} more`}
        </button>
      )}
      {children}
    </div>
  );
}
