import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { NodeRow, PodMark } from "../api/types";
import { percent, plural } from "../format";
import { useChange } from "../glimpse/changes";
import { isShown, podRef, show } from "../router";
import { useSession } from "../session/session";
import { DISK, type Measure } from "../stage/measure";
import { DEFAULT_SCHEDULER, isAlive, podKey, PodName, QOS_TAGS, QosTag, STATES } from "../ui/Pod";
import { Ghosts } from "./Ghosts";
import { peak, reserved, type Scale } from "./scale";
import { UsageGrip } from "./UsageGrip";

const VICTIMS_NUMBERED = 3;

interface LaneProps {
  node: NodeRow;
  scale: Scale;
  pods: PodMark[];
}

/** The amount that a lane spans: the whole node, unless the axis is zoomed in. */
const spanOf = (node: NodeRow, scale: Scale) => Math.min(node.capacity, scale.length);

const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);

function Filler(props: { kind: string; amount: number; span: number; label: string; after?: string }) {
  const { filter } = useSession();
  if (props.amount < 1) return null;
  return (
    <span
      class={`segment ${props.kind}`}
      data-faded={props.kind === "merged" && filter.isOn.value}
      title={props.label}
      style={{ width: percent(props.amount, props.span) }}
    >
      <span class="segment-label">
        <span class="fitted">
          <span>{props.label}</span> <span>{props.after}</span>
        </span>
      </span>
    </span>
  );
}

const mergedLabel = (node: NodeRow, drawn: PodMark[]) => `+${plural(node.podCount - drawn.length, "pod")}`;

export function RequestedLane({ node, scale, pods }: LaneProps) {
  const span = spanOf(node, scale);
  const { filter } = useSession();
  const { format, hasUsage } = scale.measure;
  // Where there is a used lane, it names the same pods, so this one is left out of the tab order.
  const Segment = hasUsage ? "span" : "button";
  const free = node.allocatable - node.requested;
  const merged = node.requested - sum(pods.map((pod) => pod.request));
  const room = Math.min(free, span - reserved(node) - node.requested);
  return (
    <div class="lane requested" style={{ width: percent(span, scale.length) }} aria-hidden={hasUsage}>
      <Filler kind="system" amount={reserved(node)} span={span} label="reserved" />
      {pods
        .filter((pod) => pod.request > 0)
        .map((pod) => (
          <Segment
            key={podKey(pod)}
            class="segment"
            data-pod={podKey(pod)}
            data-faded={!filter.matchesPod(pod)}
            data-qos={pod.qos}
            data-state={pod.state}
            data-shown={isShown(podRef(pod))}
            style={{ width: percent(pod.request, span) }}
            title={`${pod.name} requests ${format(pod.request)}`}
            onClick={() => show(podRef(pod))}
          >
            <span class="segment-label" aria-hidden="true">
              {!hasUsage && <QosTag qos={pod.qos} />}
              <PodName pod={pod} amount={format(pod.request)}>
                {pod.scheduler && pod.scheduler !== DEFAULT_SCHEDULER && (
                  <span class="aside">placed by {pod.scheduler}</span>
                )}
                {pod.priority !== 0 && <span class="aside">priority {pod.priority}</span>}
              </PodName>
            </span>
          </Segment>
        ))}
      <Filler kind="merged" amount={merged} span={span} label={mergedLabel(node, pods)} />
      <Filler kind="free" amount={room} span={span} label={format(free)} after="free" />
    </div>
  );
}

export function UsedLane({ node, scale, pods }: LaneProps) {
  const { clock } = useSession();
  const span = spanOf(node, scale);
  const drawn = sum(pods.map((pod) => clock.read(pod.usage)));
  const merged = pods.length < node.podCount ? clock.read(node.used) - drawn : 0;
  const note = unknownUsage(node, scale.measure);
  return (
    <div class="lane used" style={{ width: percent(span, scale.length) }}>
      <Filler kind="system" amount={clock.read(node.system)} span={span} label="system" />
      {pods.map((pod) => (
        <UsedSegment
          key={podKey(pod)}
          pod={pod}
          span={span}
          capacity={node.capacity}
          measure={scale.measure}
        />
      ))}
      <Filler kind="merged" amount={merged} span={span} label={mergedLabel(node, pods)} />
      <Ghosts node={node} scale={scale} place="lane" />
      {note && <p class="hint lane-note">{note}</p>}
    </div>
  );
}

/** Why a lane is empty, where that could be taken for a measurement. */
export function unknownUsage(node: NodeRow, { resource, isMemory }: Measure) {
  if (!node.pods?.length) return "";
  if (resource === DISK)
    return peak(node.used) ? "" : "No disk usage is stated for these pods, and none is assumed.";
  if (!node.pods.every((pod) => pod.assumed && pod.request === 0)) return "";
  return `Nothing is requested, so no usage is assumed.${isMemory ? " Select a pod to set it." : ""}`;
}

interface SegmentProps {
  pod: PodMark;
  span: number;
  capacity: number;
  measure: Measure;
}

function UsedSegment({ pod, span, capacity, measure: { format, isMemory } }: SegmentProps) {
  const { clock, info, filter } = useSession();
  const [dragged, setDragged] = useState<number | null>(null);
  const arrived = useChange(pod.node)?.arrived.includes(pod);
  const usage = dragged ?? clock.read(pod.usage);
  const assumed = pod.assumed && dragged === null;
  const { icon: StateIcon, word } = STATES[pod.state];
  const rank = pod.evictionRank === null ? "" : `, number ${pod.evictionRank} in line for eviction`;
  const description = `${pod.name}: ${pod.qos}, ${word}, ${assumed ? "assumed to use" : "uses"} ${format(usage)}${rank}`;
  return (
    <span class="slot" data-dragged={dragged !== null} style={{ width: percent(usage, span) }}>
      <button
        class="segment"
        data-qos={pod.qos}
        data-state={pod.state}
        data-faded={!filter.matchesPod(pod)}
        data-assumed={assumed}
        data-arrived={arrived}
        aria-pressed={isShown(podRef(pod))}
        title={description}
        onClick={() => show(podRef(pod))}
      >
        <span class="excess" style={{ width: percent(Math.max(0, usage - pod.request), usage) }} />
        <SegmentLabel pod={pod} amount={`${assumed ? "≈" : ""}${format(usage)}`}>
          <EvictionRank pod={pod} />
          {StateIcon && <StateIcon />}
        </SegmentLabel>
      </button>
      {info.canEdit && isMemory && isAlive(pod) && (
        <UsageGrip pod={pod} usage={usage} span={span} most={capacity} onDrag={setDragged} />
      )}
    </span>
  );
}

interface LabelProps {
  pod: Pick<PodMark, "name" | "workload" | "qos">;
  amount?: string;
  children?: ComponentChildren;
}

export function SegmentLabel({ pod, amount, children }: LabelProps) {
  return (
    <span class="segment-label" aria-hidden="true">
      {children}
      <span class="segment-text">
        <PodName pod={pod} />
        <span class="fitted amount">
          <b>{QOS_TAGS[pod.qos]}</b> <span>{amount}</span>
        </span>
      </span>
    </span>
  );
}

export function EvictionRank({ pod }: { pod: PodMark }) {
  const rank = pod.evictionRank;
  if (rank === null || rank > VICTIMS_NUMBERED) return null;
  return (
    <span class="rank" title={`Number ${rank} in line for eviction`}>
      {rank}
    </span>
  );
}
