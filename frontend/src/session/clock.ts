import { signal } from "@preact/signals";
import type { Curve, Playback } from "../api/types";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const CALM_TICK_MS = 1000;

/** Without allocating, since a fleet reads thousands of curves on each frame. */
export function valueAt(curve: Curve, time: number): number {
  let before: Curve[number] | undefined;
  for (const after of curve) {
    if (after[0] > time)
      return before
        ? before[1] + ((after[1] - before[1]) * (time - before[0])) / (after[0] - before[0])
        : after[1];
    before = after;
  }
  return before?.[1] ?? 0;
}

/** Gives a function that cancels it. A calm page asks for no frames, so that the browser can rest. */
function onNextTick(tick: () => void): () => void {
  if (reducedMotion.matches) {
    const timer = setTimeout(tick, CALM_TICK_MS);
    return () => clearTimeout(timer);
  }
  const frame = requestAnimationFrame(tick);
  return () => cancelAnimationFrame(frame);
}

/** Simulated time between the server's messages: it runs on from the playback anchor, frame by frame. */
export class Clock {
  readonly now = signal(0);
  private cancelTick?: () => void;

  /** `nextDue` is the engine's next turn. Anything may happen then, so the clock waits there for news. */
  follow(playback: Playback, engineNow: number, nextDue: number | null) {
    const wasMoving = this.cancelTick !== undefined;
    this.stop();
    if (!playback.playing) {
      this.now.value = engineNow;
      return;
    }
    const received = performance.now();
    const earliest = wasMoving ? Math.max(engineNow, this.now.peek()) : engineNow;
    const latest = Math.min(nextDue ?? Infinity, playback.until ?? Infinity);
    const tick = () => {
      this.cancelTick = onNextTick(tick);
      const elapsed = performance.now() - received;
      this.now.value = Math.max(earliest, Math.min(playback.now + elapsed * playback.speed, latest));
    };
    tick();
  }

  stop() {
    this.cancelTick?.();
    this.cancelTick = undefined;
  }

  /** The curve's present value. Only a curve that still moves makes its reader redraw on every frame. */
  read(curve: Curve) {
    return valueAt(curve, this.moves(curve) ? this.now.value : Infinity);
  }

  moves(curve: Curve) {
    return curve.length > 1 && (curve.at(-1)?.[0] ?? 0) > this.now.peek();
  }
}
