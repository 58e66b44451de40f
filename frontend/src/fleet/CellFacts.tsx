import { TriangleAlert } from "lucide-preact";
import type { Gauge } from "../api/types";
import { useSession } from "../session/session";
import type { Measure } from "../stage/measure";
import { inPercent, TROUBLES, type Cell } from "./cells";

/** A gauge in words. */
export function CellFacts({ cell, gauge, measure }: { cell: Cell; gauge: Gauge; measure: Measure }) {
  const { clock } = useSession();
  const [trouble, requested, used] = gauge;
  const usage = measure.hasUsage ? `${inPercent(clock.read(used))} used, ` : "";
  return (
    <>
      <b>{cell.name}</b>{" "}
      {trouble && (
        <span class="bad">
          <TriangleAlert /> {TROUBLES[trouble]}{" "}
        </span>
      )}
      <span class="hint">
        {requested === null ? `no ${measure.noun}` : `${usage}${inPercent(requested)} requested`}
      </span>
    </>
  );
}
