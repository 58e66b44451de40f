// Pods fly from the tray to the node that they were just bound to.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture, PodMark } from "../api/types";
import { nameParts } from "../format";
import { reducedMotion } from "../session/clock";
import { podKey } from "../ui/Pod";

const FLIGHT_MS = 320;
const MOST_IN_FLIGHT = 12;
const TOKEN_PX = { width: 72, height: 24 };

/** A closed row tells only that it has more pods, and not which. */
interface Arrival {
  node: string;
  pod?: PodMark;
}

function arrivals(before: Picture, after: Picture): Arrival[] {
  const earlier = new Map(before.nodes.map((row) => [row.name, row]));
  const waited = new Set(before.pending.map(podKey));
  return after.nodes.flatMap((row) => {
    const old = earlier.get(row.name);
    // In a fleet, rows come and go while their pods stay where they are.
    if (old === row || (!old && after.fleet)) return [];
    if (!row.pods || old?.pods === null)
      return row.podCount > (old?.podCount ?? 0) ? [{ node: row.name }] : [];
    const known = new Set(old?.pods.map(podKey));
    // A pod that was created with a nodeName has no scheduler, and never was in the tray.
    const came = (pod: PodMark) => !known.has(podKey(pod)) && (pod.scheduler || waited.has(podKey(pod)));
    return row.pods.filter(came).map((pod) => ({ node: row.name, pod }));
  });
}

const box = ({ x, y, width, height }: DOMRect) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});

const tokenAt = (x: number, y: number) => new DOMRect(x, y, TOKEN_PX.width, TOKEN_PX.height);

function fly(stage: HTMLElement, { node, pod }: Arrival, from: DOMRect) {
  const row = stage.querySelector(`[data-node="${CSS.escape(node)}"]`);
  const seat = pod && row?.querySelector(`[data-pod="${CSS.escape(podKey(pod))}"]`);
  const to = (seat ?? row?.querySelector(".gauge, .lane"))?.getBoundingClientRect();
  const view = stage.getBoundingClientRect();
  if (!to || to.bottom < view.top || to.top > view.bottom) return;

  const flyer = document.createElement("span");
  flyer.className = "flyer";
  flyer.ariaHidden = "true";
  if (pod) {
    flyer.dataset.qos = pod.qos;
    flyer.textContent = nameParts(pod).stem;
  }
  document.body.append(flyer);
  // A tray that is scrolled out of view sends its pods in from the edge.
  const start = new DOMRect(from.x, Math.min(from.y, view.bottom - from.height), from.width, from.height);
  const flight = flyer.animate([box(start), box(seat ? to : tokenAt(to.x, to.y))], {
    duration: FLIGHT_MS,
    easing: "ease-in-out",
  });
  flight.onfinish = flight.oncancel = () => flyer.remove();
  seat?.animate({ opacity: [0, 0] }, FLIGHT_MS);
}

/** `picture` is the present as the stage has just drawn it, or null while it shows something else. */
export function useTravel(stageRef: RefObject<HTMLElement | null>, picture: Picture | null) {
  const last = useRef<{ picture: Picture; chips: Map<string | undefined, DOMRect> } | null>(null);
  useLayoutEffect(() => {
    const [stage, before] = [stageRef.current, last.current];
    const tray = stage?.querySelector(".pending");
    last.current = null;
    if (!stage || !tray || !picture || reducedMotion.matches) return;
    const chips = [...tray.querySelectorAll<HTMLElement>("[data-pod]")];
    last.current = {
      picture,
      chips: new Map(chips.map((chip) => [chip.dataset.pod, chip.getBoundingClientRect()])),
    };
    if (!before || before.picture.now > picture.now) return;

    const room = Math.max(0, MOST_IN_FLIGHT - document.querySelectorAll(".flyer").length);
    for (const arrival of arrivals(before.picture, picture).slice(0, room)) {
      const { x, y } = tray.getBoundingClientRect();
      const chip = arrival.pod && before.chips.get(podKey(arrival.pod));
      fly(stage, arrival, chip ?? tokenAt(x + TOKEN_PX.width, y));
    }
  }, [picture]);
}
