import { effect } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Fleet, Gauge } from "../api/types";
import { plural } from "../format";
import { useSession } from "../session/session";
import type { Measure } from "../stage/measure";
import { remInPixels, useWidth } from "../ui/hooks";
import type { Cell } from "./cells";
import { CellFacts } from "./CellFacts";
import { corners, indexAt, layOut } from "./layout";
import { Painter } from "./painter";
import { useThemeChanges } from "./palette";

interface Props {
  fleet: Fleet;
  cells: Cell[];
  gauges: Gauge[];
  /** The cells that stand out, while there is a search. */
  found: Set<Cell> | null;
  measure: Measure;
}

export function Gauges({ fleet, cells, gauges, found, measure }: Props) {
  const session = useSession();
  const [frame, widthInRem] = useWidth();
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useRef<Painter>(null);
  const [pointed, setPointed] = useState(-1);
  const theme = useThemeChanges();
  const layout = useMemo(() => {
    const rem = remInPixels();
    return layOut(fleet.zones, Math.floor(widthInRem * rem), rem);
  }, [fleet, widthInRem]);
  const places = useMemo(() => corners(layout), [layout]);

  useLayoutEffect(() => {
    painter.current = canvas.current && new Painter(canvas.current, layout);
  }, [layout, theme]);
  // Outside rendering, so that usage that moves repaints cells and nothing else.
  useLayoutEffect(
    () =>
      effect(() => {
        for (const cell of cells) {
          const gauge = gauges[cell.index];
          const faded = !!found && !found.has(cell);
          if (gauge) painter.current?.paint(cell.index, gauge, session.clock.read(gauge[2]), faded);
        }
      }),
    [layout, theme, gauges, found, session],
  );

  const indexUnder = ({ offsetX, offsetY }: MouseEvent) => indexAt(layout, offsetX, offsetY);
  const toggle = (event: MouseEvent) => {
    const cell = cells[indexUnder(event)];
    if (cell && !session.isStill) session.toggleNode(cell.name);
  };
  const open = session.openNodes.value;
  const [cell, gauge] = [cells[pointed], gauges[pointed]];
  return (
    <div class="fleet-gauges" ref={frame}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`A gauge for each of ${plural(cells.length, "node")}. Use Find a node to open one.`}
        data-opens={!!cell && !session.isStill}
        style={{ width: `${layout.width}px`, height: `${layout.height}px` }}
        onPointerMove={(event) => setPointed(indexUnder(event))}
        onPointerLeave={() => setPointed(-1)}
        onClick={toggle}
      />
      {layout.bands.map(({ zone, top }) => (
        <p key={zone.name} class="fleet-zone clip" style={{ top: `${top}px` }}>
          <b>{zone.name ? `Zone ${zone.name}` : "No zone"}</b> {plural(zone.nodes.length, "node")}
        </p>
      ))}
      {cells
        .filter(({ index, name }) => index === pointed || open.includes(name))
        .map(({ index }) => (
          <i
            key={index}
            class="fleet-ring"
            style={{
              left: `${places[index]?.x}px`,
              top: `${places[index]?.y}px`,
              width: `${layout.pitch}px`,
            }}
          />
        ))}
      {cell && gauge && (
        <p class="fleet-pointed clip">
          <CellFacts cell={cell} gauge={gauge} measure={measure} />
        </p>
      )}
    </div>
  );
}
