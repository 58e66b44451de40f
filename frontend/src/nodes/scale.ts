import type { NodeRow, PodMark } from "../api/types";
import type { Measure } from "../stage/measure";

/** The axis that all rows share. */
export interface Scale {
  measure: Measure;
  length: number;
  rem: number;
}

export const widthOn = (scale: Scale, amount: number) => (amount / scale.length) * scale.rem;

const TICK_GAP_REM = 5.5;

export function ticks(scale: Scale) {
  const step = scale.measure.roundUp((scale.length * TICK_GAP_REM) / Math.max(scale.rem, 1));
  return Array.from({ length: Math.floor(scale.length / step) + 1 }, (_, index) => index * step);
}

export const peak = (curve: PodMark["usage"]) => Math.max(0, ...curve.map(([, amount]) => amount));

/** The most room a pod will take in either lane, so that it keeps its form while its usage moves. */
export const footprint = (pod: PodMark) => Math.max(pod.request, peak(pod.usage));

/** Kept from pods and not counting the eviction margin, so that allocatable ends at the hard line. */
export const reserved = (node: NodeRow) => Math.max(0, node.hardLine - node.allocatable);

export const fullAxis = (nodes: NodeRow[]) => Math.max(1, ...nodes.map((node) => node.capacity));

/** A round axis just long enough for what the fullest node holds. */
export function fittedAxis(nodes: NodeRow[], measure: Measure) {
  const held = nodes.map((node) =>
    Math.max(reserved(node) + node.requested, peak(node.system) + peak(node.used)),
  );
  const most = Math.max(...held);
  const step = measure.roundUp(most / 8);
  return most ? Math.ceil((most * 1.1) / step) * step : fullAxis(nodes);
}
