import "./nodes.css";
import "./lanes.css";
import "./marks.css";
import "./density.css";
import { ZoomIn, ZoomOut } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Picture, PodMark } from "../api/types";
import { FleetRows } from "../fleet/FleetRows";
import { Overview } from "../fleet/Overview";
import { percent } from "../format";
import { useSession } from "../session/session";
import { measureOf, type Measure } from "../stage/measure";
import { StageTools } from "../stage/StageTools";
import { Button } from "../ui/Button";
import { useWidth } from "../ui/hooks";
import { QOS_TAGS, QosTag } from "../ui/Pod";
import { CompactRow } from "./CompactRow";
import { FullRow } from "./FullRow";
import { fittedAxis, fullAxis, ticks } from "./scale";

const MOST_FULL_ROWS = 12;

/** The fewer the nodes, the taller their rows, unless quota meters need the room. */
function density({ nodes, quotas }: Picture["totals"]) {
  if (nodes > 4) return "dense";
  if (nodes > 2 || quotas > 0) return "regular";
  return nodes === 2 ? "pair" : "solo";
}

export function Nodes({ picture }: { picture: Picture }) {
  const { totals, nodes, fleet } = picture;
  const measure = measureOf(picture.resource);
  const session = useSession();
  const [axis, rem] = useWidth();
  const [zoomed, setZoomed] = useState(false);
  const [full, fitted] = [fullAxis(nodes), fittedAxis(nodes, measure)];
  const scale = { measure, length: zoomed ? Math.min(full, fitted) : full, rem };
  const compact = !fleet && totals.nodes > MOST_FULL_ROWS;

  return (
    <section
      class={`nodes ${density(totals)}`}
      aria-label="Nodes"
      data-usage={measure.hasUsage}
      data-fleet={!!fleet}
    >
      <StageTools picture={picture} />
      {fleet && <Overview fleet={fleet} gauges={picture.gauges} measure={measure} />}
      <div class="node-grid axis-row" data-collapsed={compact}>
        <span class="hint clip">{measure.title}</span>
        <div class="axis" ref={axis} aria-hidden="true">
          {ticks(scale).map((tick) => (
            <span data-last={tick > 0.96 * scale.length} style={{ left: percent(tick, scale.length) }}>
              {tick ? measure.format(tick) : "0"}
            </span>
          ))}
        </div>
        {(zoomed || fitted <= full / 2) && (
          <Button icon={zoomed ? ZoomOut : ZoomIn} onClick={() => setZoomed(!zoomed)}>
            {zoomed ? "Whole nodes" : "Zoom to pods"}
          </Button>
        )}
      </div>
      {compact && (
        <p class="hint">
          {measure.hasUsage ? "Bars show usage and ticks show requests." : "Bars show requests."} Select a
          node to open it.
        </p>
      )}
      {fleet ? (
        <FleetRows picture={picture} scale={scale} />
      ) : (
        <div class="node-list">
          {nodes.map((node) =>
            !compact || session.openNodes.value.includes(node.name) ? (
              <FullRow key={node.name} node={node} scale={scale} closable={compact} />
            ) : (
              <CompactRow key={node.name} node={node} axis={full} measure={measure} />
            ),
          )}
        </div>
      )}
      <Legend measure={measure} underPressure={totals.nodesUnderPressure > 0} />
    </section>
  );
}

function Legend({ measure, underPressure }: { measure: Measure; underPressure: boolean }) {
  const { info } = useSession();
  return (
    <ul class="legend" aria-label="Legend">
      {(Object.keys(QOS_TAGS) as PodMark["qos"][]).map((qos) => (
        <li>
          <QosTag qos={qos} /> {qos}
        </li>
      ))}
      {measure.hasUsage ? (
        <>
          <li>
            <i class="swatch system" /> system
          </li>
          <li>
            <i class="swatch above" /> above its request
          </li>
          <li>
            <i class="swatch assumed" /> ≈ usage assumed
          </li>
        </>
      ) : (
        <li>Only requests are drawn: usage is not modelled for {measure.noun}.</li>
      )}
      {underPressure && measure.hasUsage && (
        <li>
          <span class="rank">1</span> next to be evicted
        </li>
      )}
      {info.canEdit && measure.isMemory && (
        <li>
          <i class="swatch grabbable" /> drag usage
        </li>
      )}
    </ul>
  );
}
