// Dragging a Pending pod to a node, by mouse, pen or finger.
import { signal } from "@preact/signals";
import type { PodMark } from "../api/types";
import type { Session } from "../session/session";
import { podKey } from "../ui/Pod";
import { bind, lastBinding } from "./binding";

/** A press that moves less than this is a click. */
const SLACK_PX = 5;
const EDGE_PX = 36;
const SCROLL_PX_PER_FRAME = 8;

export const carried = signal<PodMark | null>(null);
export const pointer = signal({ x: 0, y: 0 });
export const hoveredNode = signal<string | undefined>(undefined);

const nodeAt = ({ x, y }: { x: number; y: number }) =>
  document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-node]")?.dataset.node;

function scrollNearEdges(stage: Element, y: number) {
  const { top, bottom } = stage.getBoundingClientRect();
  if (y < top + EDGE_PX) stage.scrollTop -= SCROLL_PX_PER_FRAME;
  else if (y > bottom - EDGE_PX / 4) stage.scrollTop += SCROLL_PX_PER_FRAME;
}

/** Follows a press on a pod's chip until it is released or cancelled. */
export function pickUp(session: Session, press: PointerEvent) {
  const chip = (press.target as Element).closest<HTMLElement>("[data-pod]");
  const stage = chip?.closest(".stage");
  const stillPending = () => session.picture.peek()?.pending.find((pod) => podKey(pod) === chip?.dataset.pod);
  const pod = stillPending();
  if (!pod || !stage || press.button !== 0 || !press.isPrimary) return;

  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let frame = 0;
  const putDown = () => {
    listening.abort();
    cancelAnimationFrame(frame);
    carried.value = null;
    hoveredNode.value = undefined;
  };
  const track = () => {
    frame = requestAnimationFrame(track);
    scrollNearEdges(stage, pointer.value.y);
    hoveredNode.value = nodeAt(pointer.value);
    if (!stillPending()) putDown();
  };
  const move = ({ pointerId, clientX: x, clientY: y }: PointerEvent) => {
    if (pointerId !== press.pointerId) return;
    pointer.value = { x, y };
    if (carried.value || Math.hypot(x - press.clientX, y - press.clientY) < SLACK_PX) return;
    carried.value = pod;
    lastBinding.value = null;
    track();
  };
  const drop = ({ pointerId, clientX: x, clientY: y }: PointerEvent) => {
    if (pointerId !== press.pointerId) return;
    const name = carried.value && nodeAt({ x, y });
    const node = session.nodes.peek().find((row) => row.name === name);
    putDown();
    if (node) bind(session.client, pod, node);
  };
  const cancelOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation(); // or it would close the side panel too
    putDown();
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", drop, options);
  addEventListener("pointercancel", putDown, options);
  addEventListener("keydown", cancelOnEscape, options);
}
