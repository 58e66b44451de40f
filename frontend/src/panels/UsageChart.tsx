import type { Sample } from "../api/types";
import { bytes, MiB, stopwatch } from "../format";
import { Heads } from "./Why";

const SIZE = { width: 360, height: 220 };
const PLOT = { left: 66, right: 352, top: 26, bottom: 178 };
const MOST_RULES = 4;
const SERIES = ["used", "requested"] as const;

export function UsageChart({ name, samples }: { name: string; samples: Sample[] }) {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || first.at === last.at)
    return <p class="hint">No time has passed yet. The chart grows as the cluster runs.</p>;

  const peak = samples.reduce((highest, sample) => (sample.used > highest.used ? sample : highest));
  const most = Math.max(MOST_RULES * MiB, peak.used, ...samples.map(({ requested }) => requested));
  const step = 2 ** Math.ceil(Math.log2(most / MOST_RULES));
  const steps = Math.ceil(most / step);
  const x = (at: number) => PLOT.left + ((PLOT.right - PLOT.left) * (at - first.at)) / (last.at - first.at);
  const y = (amount: number) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * amount) / (steps * step);
  const points = (series: (typeof SERIES)[number]) =>
    samples.map((sample) => `${x(sample.at)},${y(sample[series])}`).join(" ");
  const times = { start: first.at, middle: (first.at + last.at) / 2, end: last.at };
  const summary = peak.used
    ? `The highest reading is ${bytes(peak.used)} used, at ${stopwatch(peak.at)}.`
    : "No reading shows any use.";
  return (
    <>
      <figure class="chart">
        <figcaption>
          {SERIES.map((series) => (
            <span>
              <svg viewBox="0 0 26 10" aria-hidden="true">
                <path data-series={series} d="M0 5H26" />
              </svg>
              <b>{bytes(last[series])}</b> {series}
            </span>
          ))}
        </figcaption>
        <svg
          viewBox={`0 0 ${SIZE.width} ${SIZE.height}`}
          role="img"
          aria-label={`Memory of ${name} from ${stopwatch(first.at)} to ${stopwatch(last.at)}. ${summary}`}
        >
          <text x={0} y={12}>
            Memory
          </text>
          {Array.from({ length: steps + 1 }, (_, index) => index * step).map((amount) => (
            <>
              <path class="rule" d={`M${PLOT.left} ${y(amount)}H${PLOT.right}`} />
              <text x={PLOT.left - 8} y={y(amount) + 4} text-anchor="end">
                {bytes(amount)}
              </text>
            </>
          ))}
          {(["start", "middle", "end"] as const).map((anchor) => (
            <text x={x(times[anchor])} y={PLOT.bottom + 18} text-anchor={anchor}>
              {stopwatch(times[anchor])}
            </text>
          ))}
          <text x={x(times.middle)} y={SIZE.height - 5} text-anchor="middle">
            Simulated time
          </text>
          <polygon
            class="area"
            points={`${PLOT.left},${PLOT.bottom} ${points("used")} ${PLOT.right},${PLOT.bottom}`}
          />
          {SERIES.map((series) => (
            <polyline data-series={series} points={points(series)} />
          ))}
        </svg>
      </figure>
      <p class="hint">{summary} A brief spike can fall between readings.</p>
      <Readings samples={samples} />
    </>
  );
}

function Readings({ samples }: { samples: Sample[] }) {
  return (
    <details class="fold">
      <summary>As a table</summary>
      <table>
        <Heads names={["Time", "Used", "Requested"]} />
        <tbody>
          {samples.map(({ at, used, requested }) => (
            <tr key={at}>
              <th scope="row">{stopwatch(at)}</th>
              <td>{bytes(used)}</td>
              <td>{bytes(requested)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
