import type { Gauge } from "../api/types";
import { percent, plural, whole } from "../format";
import { useSession } from "../session/session";
import type { Measure } from "../stage/measure";
import { FULL, headroom, inPercent } from "./cells";

const BINS = 10;
const BIN_WIDTH = FULL / BINS;

export function Headroom({ gauges, measure }: { gauges: Gauge[]; measure: Measure }) {
  const { clock } = useSession();
  const counts = Array<number>(BINS).fill(0);
  for (const gauge of gauges) {
    const left = headroom(gauge, clock);
    if (left === null) continue;
    const bin = Math.min(Math.floor(left / BIN_WIDTH), BINS - 1);
    counts[bin] = (counts[bin] ?? 0) + 1;
  }
  const most = Math.max(...counts);
  return (
    <figure class="headroom">
      <figcaption>
        <b>Nodes by headroom</b>{" "}
        <span class="hint">
          {measure.noun} left after {measure.hasUsage ? "usage or requests, whichever is more" : "requests"}
        </span>
      </figcaption>
      <ol>
        {counts.map((count, bin) => {
          const [from, to] = [inPercent(bin * BIN_WIDTH), inPercent((bin + 1) * BIN_WIDTH)];
          return (
            <li data-from={from} aria-label={`${from} to ${to} left: ${plural(count, "node")}`}>
              {count > 0 && (
                <span style={{ height: percent(count, most) }}>
                  <b class="amount">{whole(count)}</b>
                </span>
              )}
            </li>
          );
        })}
      </ol>
    </figure>
  );
}
