import {
  ArrowDownToLine,
  Check,
  CircleDashed,
  CircleOff,
  CircleX,
  Hourglass,
  LogOut,
  RefreshCw,
  Skull,
  Trash2,
  type LucideIcon,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { PodMark } from "../api/types";
import { nameParts } from "../format";
import { isShown, podRef, show } from "../router";

export const QOS_TAGS = { Guaranteed: "G", Burstable: "Bu", BestEffort: "BE" } as const;

type State = PodMark["state"] | "preempted";

export const STATES: Record<State, { icon?: LucideIcon; word: string; alarm?: boolean }> = {
  pending: { icon: Hourglass, word: "Pending" },
  starting: { icon: CircleDashed, word: "starting" },
  running: { word: "running" },
  "not-ready": { icon: CircleOff, word: "not ready" },
  "crash-looping": { icon: RefreshCw, word: "crash-looping", alarm: true },
  terminating: { icon: Trash2, word: "terminating" },
  evicted: { icon: LogOut, word: "evicted", alarm: true },
  "oom-killed": { icon: Skull, word: "OOM-killed", alarm: true },
  preempted: { icon: ArrowDownToLine, word: "preempted", alarm: true },
  failed: { icon: CircleX, word: "failed", alarm: true },
  succeeded: { icon: Check, word: "succeeded" },
};

export function QosTag({ qos }: { qos: PodMark["qos"] }) {
  return (
    <abbr class="qos-tag" data-qos={qos} title={qos}>
      {QOS_TAGS[qos]}
    </abbr>
  );
}

export function StateBadge({ state }: { state: State }) {
  const { icon: Icon, word, alarm } = STATES[state];
  return (
    <span class="badge" data-alarm={alarm}>
      {Icon && <Icon />}
      {word}
    </span>
  );
}

interface NameProps {
  pod: Pick<PodMark, "name" | "workload">;
  amount?: string;
  children?: ComponentChildren;
}

/** A name and then an amount on one line. What does not fit is dropped whole, the random tail first. */
export function PodName({ pod, amount, children }: NameProps) {
  const { stem, tail } = nameParts(pod);
  return (
    <span class="fitted">
      <span class="clip">{stem}</span> {amount && <span class="amount">{amount}</span>} {children}
      {tail && <span class="tail">{tail}</span>}
    </span>
  );
}

export function PodChip({ pod, children }: { pod: PodMark; children?: ComponentChildren }) {
  const ref = podRef(pod);
  return (
    <button
      class="chip"
      data-pod={podKey(pod)}
      title={pod.name}
      aria-pressed={isShown(ref)}
      onClick={() => show(ref)}
    >
      <QosTag qos={pod.qos} />
      <PodName pod={pod} />
      {children}
    </button>
  );
}

export const podKey = ({ namespace, name }: Pick<PodMark, "namespace" | "name">) => `${namespace}/${name}`;

export const DEFAULT_SCHEDULER = "default-scheduler";

export const isTroubled = ({ state, restarts }: PodMark) =>
  state === "pending" || state === "not-ready" || !!STATES[state].alarm || restarts > 0;

/** Whether its containers run, so that their usage can be changed. */
export const isAlive = (pod: PodMark) => pod.state === "running" || pod.state === "not-ready";
