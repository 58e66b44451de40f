// Where each cell stands. It depends on the list of nodes and the width alone, so nodes keep their places.
import type { Zone } from "../api/types";

const LARGEST_REM = 1.7;
const SMALLEST_PX = 7;
const HEIGHT_REM = 19;
const LABEL_REM = 1.5;

/** In CSS pixels. */
export interface Layout {
  width: number;
  height: number;
  pitch: number;
  columns: number;
  bands: { zone: Zone; top: number; first: number }[];
}

function withPitch(zones: Zone[], width: number, rem: number, pitch: number): Layout {
  const columns = Math.max(1, Math.floor(width / pitch));
  let [height, count] = [0, 0];
  const bands = zones.map((zone) => {
    const band = { zone, top: height + Math.round(LABEL_REM * rem), first: count };
    height = band.top + Math.ceil(zone.nodes.length / columns) * pitch;
    count += zone.nodes.length;
    return band;
  });
  return { width, height, pitch, columns, bands };
}

/** With the largest cells that leave room on the screen for the rows below. */
export function layOut(zones: Zone[], width: number, rem: number) {
  for (let pitch = Math.round(LARGEST_REM * rem); ; pitch--) {
    const layout = withPitch(zones, width, rem, pitch);
    if (layout.height <= HEIGHT_REM * rem || pitch <= SMALLEST_PX) return layout;
  }
}

export const corners = ({ bands, columns, pitch }: Layout) =>
  bands.flatMap(({ zone, top }) =>
    zone.nodes.map((_, n) => ({ x: (n % columns) * pitch, y: top + Math.floor(n / columns) * pitch })),
  );

/** The index of the cell at a point, or -1. */
export function indexAt({ bands, columns, pitch }: Layout, x: number, y: number) {
  const band = bands.findLast(({ top }) => top <= y);
  const column = Math.floor(x / pitch);
  if (!band || column < 0 || column >= columns) return -1;
  const n = Math.floor((y - band.top) / pitch) * columns + column;
  return n < band.zone.nodes.length ? band.first + n : -1;
}
