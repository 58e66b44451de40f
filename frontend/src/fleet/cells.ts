import type { Fleet, Gauge } from "../api/types";
import type { Clock } from "../session/clock";

/** Gauges count in thousandths. */
export const FULL = 1000;

/** A node of the fleet. `index` is its position among the picture's gauges. */
export interface Cell {
  index: number;
  name: string;
  zone: string;
}

export const cellsOf = ({ zones }: Fleet): Cell[] =>
  zones
    .flatMap((zone) => zone.nodes.map((name) => ({ name, zone: zone.name })))
    .map((cell, index) => ({ ...cell, index }));

export const TROUBLES = { "": "", pressure: "under pressure", "not-ready": "NotReady" };

/** What is left after usage or requests, whichever is greater. Null for a node without the resource. */
export const headroom = ([, requested, used]: Gauge, clock: Clock) =>
  requested === null ? null : Math.max(0, FULL - Math.max(requested, clock.read(used)));

export const inPercent = (share: number) => `${Math.round((100 * share) / FULL)}%`;
