import type { Gauge } from "../api/types";
import { FULL } from "./cells";
import { corners, type Layout } from "./layout";
import { paletteOf, type Palette } from "./palette";

const FADED = 0.2;

/** Paints gauges in whole device pixels, and only those that would look different from last time. */
export class Painter {
  private readonly context: CanvasRenderingContext2D | null;
  private readonly palette: Palette;
  private readonly corners: { x: number; y: number }[];
  private readonly size: number;
  private readonly stroke: number;
  private readonly painted: { gauge: Gauge; level: number; faded: boolean }[] = [];

  constructor(canvas: HTMLCanvasElement, layout: Layout) {
    const inPixels = (length: number) => Math.round(length * devicePixelRatio);
    canvas.width = inPixels(layout.width);
    canvas.height = inPixels(layout.height);
    this.context = canvas.getContext("2d");
    this.palette = paletteOf(canvas);
    this.corners = corners(layout).map(({ x, y }) => ({ x: inPixels(x), y: inPixels(y) }));
    this.size = inPixels(layout.pitch) - Math.max(1, inPixels(layout.pitch / 8));
    this.stroke = Math.max(1, Math.round(this.size / 12));
  }

  paint(index: number, gauge: Gauge, used: number, faded: boolean) {
    const level = this.heightOf(used);
    const last = this.painted[index];
    if (last?.gauge === gauge && last.level === level && last.faded === faded) return;
    const { context, palette, size, stroke } = this;
    const corner = this.corners[index];
    if (!context || !corner) return;
    this.painted[index] = { gauge, level, faded };

    const [{ x, y }, [trouble, requested]] = [corner, gauge];
    const band = (colour: string, from: number, height: number, width = size) => {
      context.fillStyle = colour;
      context.fillRect(x, y + size - from - height, width, height);
    };
    context.clearRect(x, y, size, size);
    context.globalAlpha = faded ? FADED : 1;
    band(trouble ? palette["alarm-track"] : palette.track, 0, size);
    if (requested === null) {
      context.clearRect(x + stroke, y + stroke, size - 2 * stroke, size - 2 * stroke);
    } else {
      band(trouble ? palette.alarm : palette.fill, 0, level);
      const tick = Math.min(this.heightOf(requested), size - stroke);
      if (requested) band(palette.ink, tick, stroke, Math.ceil(size / 2));
    }
    if (trouble) this.notch(context, x + size, y);
  }

  private heightOf(share: number) {
    return Math.round(Math.min(share / FULL, 1) * this.size);
  }

  /** Cuts off the top right corner, so that trouble has a shape as well as a colour. */
  private notch(context: CanvasRenderingContext2D, right: number, top: number) {
    const depth = Math.ceil(this.size / 2);
    for (let line = 0; line < depth; line++)
      context.clearRect(right - depth + line, top + line, depth - line, 1);
  }
}
