import "./timeline.css";
import { ChevronLeft, ChevronRight, Diamond, TriangleAlert, X } from "lucide-preact";
import type { TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";
import { percent, stopwatch } from "../format";
import { IconButton } from "../ui/Button";
import { useWidth } from "../ui/hooks";
import { Ticked } from "../ui/Text";
import { caption, spaced } from "./marks";
import { SECOND_MS, useScrubbing } from "./scrubbing";

const GLYPHS = { step: Diamond, warning: TriangleAlert, ending: X };
const MARK_REM = 1.2;
const KEY_PRESSES_END_TO_END = 100;

type Pointing = TargetedPointerEvent<HTMLDivElement>;

export function Timeline() {
  const { earliest, present, ticks, at, inPast, goTo, toPresent, refresh } = useScrubbing();
  const [track, width] = useWidth();
  const [hovered, setHovered] = useState<number | null>(null);
  const length = present - earliest;
  const markLength = (length * MARK_REM) / Math.max(width, 1);
  const marks = spaced(ticks, markLength);
  const place = (time: number) => (length ? percent(time - earliest, length) : "0%");

  const toPreviousMark = () => goTo(ticks.findLast((tick) => tick.at < at)?.at ?? earliest);
  const toNextMark = () => goTo(ticks.find((tick) => tick.at > at)?.at ?? present);

  /** A mark draws the pointer to it, and so does the present. */
  const timeUnder = ({ currentTarget, clientX }: Pointing) => {
    const box = currentTarget.getBoundingClientRect();
    const time = earliest + length * Math.min(Math.max((clientX - box.left) / box.width, 0), 1);
    const distance = (other: number) => Math.abs(other - time);
    const near = [present, ...marks.map((mark) => mark.at)].filter(
      (each) => distance(each) <= markLength / 2,
    );
    return near.sort((a, b) => distance(a) - distance(b))[0] ?? time;
  };
  const onPointerDown = (event: Pointing) => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setHovered(null);
    goTo(timeUnder(event));
  };
  const onPointerMove = (event: Pointing) => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) goTo(timeUnder(event));
    else setHovered(timeUnder(event));
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const stride = Math.max(SECOND_MS, length / KEY_PRESSES_END_TO_END);
    const back = event.shiftKey ? toPreviousMark : () => goTo(at - stride);
    const forward = event.shiftKey ? toNextMark : () => goTo(at + stride);
    const moves: Record<string, (() => void) | undefined> = {
      ArrowLeft: back,
      ArrowDown: back,
      ArrowRight: forward,
      ArrowUp: forward,
      Home: () => goTo(earliest),
      End: toPresent,
      Escape: inPast ? toPresent : undefined,
    };
    const move = moves[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation(); // the page has its own uses for these keys
    move();
  };

  return (
    <div class="timeline" onKeyDown={onKeyDown} onPointerEnter={refresh} onFocusIn={refresh}>
      {/* Not `disabled`, which would drop the focus at either end. */}
      <IconButton
        icon={ChevronLeft}
        label="Previous mark"
        aria-disabled={at <= earliest}
        onClick={toPreviousMark}
      />
      <IconButton icon={ChevronRight} label="Next mark" aria-disabled={!inPast} onClick={toNextMark} />
      <div
        class="timeline-track"
        ref={track}
        role="slider"
        tabIndex={0}
        aria-label="Timeline"
        aria-description="Arrow keys move through time, and with Shift from mark to mark. End returns to the present."
        aria-valuemin={earliest}
        aria-valuemax={present}
        aria-valuenow={at}
        aria-valuetext={inPast ? `${stopwatch(at)}. ${caption(ticks, at)}` : "The present"}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerLeave={() => setHovered(null)}
      >
        <span class="timeline-elapsed" style={{ width: place(at) }} />
        <span class="timeline-thumb" style={{ left: place(at) }} />
        {marks.map(({ at, kind }) => {
          const Glyph = GLYPHS[kind];
          return (
            <span key={at} class="timeline-mark" data-kind={kind} style={{ left: place(at) }}>
              <Glyph />
            </span>
          );
        })}
        {hovered !== null && (
          <p class="timeline-tip" style={{ left: place(hovered), translate: `-${place(hovered)}` }}>
            <time>{hovered === present ? "Now" : stopwatch(hovered)}</time>{" "}
            {marks.some((mark) => mark.at === hovered) && <Ticked text={caption(ticks, hovered)} />}
          </p>
        )}
      </div>
    </div>
  );
}
