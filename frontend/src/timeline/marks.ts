import type { Timeline } from "../api/types";
import { stopwatch } from "../format";

export type Tick = Timeline["ticks"][number];

const GRAVITY = { step: 0, warning: 1, ending: 2 };

const gravestFirst = (ticks: Tick[]) => ticks.toReversed().sort((a, b) => GRAVITY[b.kind] - GRAVITY[a.kind]);

/** The ticks that there is room to draw: of those less than `gap` apart, the gravest. */
export function spaced(ticks: Tick[], gap: number) {
  const kept: Tick[] = [];
  for (const tick of gravestFirst(ticks)) {
    if (kept.every(({ at }) => Math.abs(at - tick.at) > gap)) kept.push(tick);
  }
  return kept.sort((a, b) => a.at - b.at);
}

/** What happened at a time, or else last before it. */
export function caption(ticks: Tick[], at: number) {
  const latest = ticks.findLast((tick) => tick.at <= at)?.at;
  const [gravest, ...others] = gravestFirst(ticks.filter((tick) => tick.at === latest));
  if (!gravest) return "";
  const text = others.length ? `${gravest.text} (and ${others.length} more)` : gravest.text;
  return gravest.at === at ? text : `Earlier, at ${stopwatch(gravest.at)}: ${text}`;
}
