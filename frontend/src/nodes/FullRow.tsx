import { Ban, ChevronRight, ChevronUp, TriangleAlert } from "lucide-preact";
import type { NodeRow } from "../api/types";
import { cores, percent, plural, whole } from "../format";
import { ChangeChips } from "../glimpse/ChangeChips";
import { useChange } from "../glimpse/changes";
import { isShown, nodeRef, podRef, show } from "../router";
import { useSession } from "../session/session";
import { DropVerdict } from "../stage/DropVerdict";
import type { Measure } from "../stage/measure";
import { Button } from "../ui/Button";
import { Chips } from "../ui/Chips";
import { StateBadge } from "../ui/Pod";
import { Showing } from "../ui/Text";
import { Ghosts } from "./Ghosts";
import { EvictionRank, RequestedLane, unknownUsage, UsedLane } from "./Lanes";
import { footprint, reserved, widthOn, type Scale } from "./scale";
import { Thresholds } from "./Thresholds";

const SLIVER_REM = 0.4;
/** A pod thinner than this cannot carry its name, so a chip under the bars does. */
const NAMELESS_REM = 3.6;
const CHIPS_AT_FIRST = 8;

export function FullRow({ node, scale, closable }: { node: NodeRow; scale: Scale; closable: boolean }) {
  const session = useSession();
  const change = useChange(node.name);
  const { measure } = scale;
  const { isOn, matchesPod } = session.filter;
  const pods = node.pods ?? [];
  const narrowerThan = (rem: number) => pods.filter((pod) => widthOn(scale, footprint(pod)) < rem);
  const thin = narrowerThan(SLIVER_REM).filter(
    (pod) => !isShown(podRef(pod)) && !(isOn.value && matchesPod(pod)),
  );
  const slivers = thin.length > 1 ? thin : [];
  const lanes = { node, scale, pods: pods.filter((pod) => !slivers.includes(pod)) };
  return (
    <article
      class="node-grid node"
      aria-label={node.name}
      data-node={node.name}
      data-alarm={node.pressures.length > 0}
      data-changed={!!change}
    >
      <header>
        <NodeName node={node} measure={measure} />
        {closable && (
          <Button look="quiet" icon={ChevronUp} onClick={() => session.toggleNode(node.name)}>
            Close
          </Button>
        )}
      </header>
      <div class="bars" data-ready={node.ready} data-soft={node.softLine !== null}>
        <Ghosts node={node} scale={scale} place="above" />
        {node.capacity > 0 ? (
          <RequestedLane {...lanes} />
        ) : (
          <p class="hint no-lane">This node offers no {measure.noun}.</p>
        )}
        {measure.hasUsage && node.capacity > 0 && (
          <>
            <UsedLane {...lanes} />
            <LimitsRule node={node} scale={scale} />
          </>
        )}
        {measure.isMemory && <Thresholds node={node} scale={scale} />}
      </div>
      {node.capacity > 0 && <Figures node={node} measure={measure} />}
      <Chips
        pods={(node.capacity > 0 ? narrowerThan(NAMELESS_REM) : pods).filter(matchesPod)}
        atFirst={CHIPS_AT_FIRST}
        detail={(pod) => (
          <>
            <EvictionRank pod={pod} />
            {pod.state !== "running" && <StateBadge state={pod.state} />}
          </>
        )}
      >
        {node.pods && <Showing shown={pods.length} total={node.podCount} />}
      </Chips>
      {change && <ChangeChips change={change} />}
      <DropVerdict node={node} />
    </article>
  );
}

function NodeName({ node, measure }: { node: NodeRow; measure: Measure }) {
  const ref = nodeRef(node.name);
  // Conditions and cordons put these taints on a node, and have their own badges.
  const taints = node.taints.filter((taint) => !taint.startsWith("node.kubernetes.io/"));
  return (
    <>
      <button class="node-name" title={node.name} aria-pressed={isShown(ref)} onClick={() => show(ref)}>
        <span class="clip">{node.name}</span>
        <ChevronRight />
      </button>
      <span class="hint">
        {measure.format(node.capacity)}
        {node.zone && ` · ${node.zone}`}
      </span>
      {measure.resource !== "cpu" && (
        <span class="hint" title="CPU requested, of allocatable">
          CPU {cores(node.cpuRequested)} of {cores(node.cpuAllocatable)}
        </span>
      )}
      {[...(node.ready ? [] : ["NotReady"]), ...node.pressures].map((condition) => (
        <span class="badge" data-alarm>
          <TriangleAlert /> {condition}
        </span>
      ))}
      {node.cordoned && (
        <span class="badge">
          <Ban /> cordoned
        </span>
      )}
      {taints.length > 0 && (
        <span class="badge" title={taints.join("\n")}>
          {plural(taints.length, "taint")}
        </span>
      )}
    </>
  );
}

function LimitsRule({ node, scale }: { node: NodeRow; scale: Scale }) {
  const start = reserved(node);
  const end = Math.min(start + node.limits, node.capacity, scale.length);
  return (
    <div class="limits">
      {node.limits > 0 && (
        <span
          data-overflows={start + node.limits > end}
          style={{ left: percent(start, scale.length), width: percent(end - start, scale.length) }}
        />
      )}
    </div>
  );
}

function Figures({ node, measure }: { node: NodeRow; measure: Measure }) {
  const { clock } = useSession();
  const overcommitted = node.allocatable > 0 && node.limits > node.allocatable;
  const limits = overcommitted
    ? `${(node.limits / node.allocatable).toFixed(1)}×`
    : measure.format(node.limits);
  return (
    <div class="figures">
      <p class="figure-requested">
        <b>{measure.format(node.requested)}</b> requested
      </p>
      {measure.hasUsage && (
        <>
          <p class="figure-used">
            {unknownUsage(node, measure) ? (
              "usage not stated"
            ) : (
              <>
                <b>
                  {node.pods?.some((pod) => pod.assumed && pod.request > 0) && "≈"}
                  {measure.format(clock.read(node.used))}
                </b>{" "}
                used
              </>
            )}
          </p>
          <p class="figure-limits">
            {node.limits > 0 && `limits ${limits}`}
            {node.limits > 0 && node.unlimited > 0 && ` + ${whole(node.unlimited)} unlimited`}
            {node.limits === 0 && node.unlimited > 0 && "no limits"}
          </p>
        </>
      )}
    </div>
  );
}
