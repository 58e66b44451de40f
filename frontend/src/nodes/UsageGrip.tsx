import type { TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import type { PodMark } from "../api/types";
import { bytes, MiB } from "../format";
import { podRef, show } from "../router";
import { useSession } from "../session/session";

/** How long the dragged size stays drawn after the server has it, while the stream catches up. */
const HANDOVER_MS = 150;

interface Props {
  pod: PodMark;
  usage: number;
  span: number;
  most: number;
  onDrag: (usage: number | null) => void;
}

/** The end of a pod's usage, for a pointer to drag. The pod's panel has a slider for the keyboard. */
export function UsageGrip({ pod, usage, span, most, onDrag }: Props) {
  const { controls } = useSession();
  const drag = useRef<{ x: number; from: number; bytesPerPixel: number; to?: number } | null>(null);

  const start = (event: TargetedPointerEvent<HTMLElement>) => {
    const lane = event.currentTarget.closest(".lane");
    if (!lane || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { x: event.clientX, from: usage, bytesPerPixel: span / lane.clientWidth };
  };
  const move = (event: PointerEvent) => {
    const held = drag.current;
    if (!held || (held.to === undefined && Math.abs(event.clientX - held.x) < 3)) return;
    const wanted = held.from + (event.clientX - held.x) * held.bytesPerPixel;
    held.to = Math.min(most, Math.max(0, Math.round(wanted / MiB) * MiB));
    onDrag(held.to);
  };
  const drop = () => {
    const to = drag.current?.to;
    drag.current = null;
    show(podRef(pod));
    if (to === undefined) return;
    void controls.setUsage(pod, to).then(() => setTimeout(() => onDrag(null), HANDOVER_MS));
  };
  const cancel = () => {
    drag.current = null;
    onDrag(null);
  };

  return (
    <span
      class="grip"
      aria-hidden="true"
      title={`Drag to change what ${pod.name} uses`}
      onPointerDown={start}
      onPointerMove={move}
      onPointerUp={drop}
      onPointerCancel={cancel}
    >
      {drag.current && <span class="grip-amount">{bytes(usage)}</span>}
    </span>
  );
}
