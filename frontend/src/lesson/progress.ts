import type { Action, Chapter, Result, Scenario, Verdict } from "../api/types";
import { plural } from "../format";

/** How long the timed runs of an improvised chapter take to watch. */
const WATCHABLE_SECONDS = 8;
const TOP_SPEED = 3600;

/** A reader's place in a scenario. It is stored in the browser after every step. */
export interface Progress {
  source: string;
  steps: Action[];
  chapters: Chapter[];
  chapter: number;
  /** The next step to perform. */
  step: number;
  phase: "ready" | "playing" | "done";
  /** When the timed run under way ends, in simulated milliseconds. */
  runUntil: number | null;
  /** Of the latest action, for `expect: {refused}`. */
  results: Result[];
  refusals: (Result & { chapter: number })[];
  verdicts: (Verdict & { chapter: number })[];
}

export function freshProgress(source: string, { steps, chapters }: Scenario): Progress {
  return {
    source,
    steps,
    chapters: chapters?.length ? chapters : improviseChapters(steps),
    chapter: 0,
    step: 0,
    // The first chapter sets the scene, and an empty stage would give its text nothing to point at.
    phase: "playing",
    runUntil: null,
    results: [],
    refusals: [],
    verdicts: [],
  };
}

export const stepsBefore = (chapters: Chapter[], index: number) =>
  chapters.slice(0, index).reduce((sum, chapter) => sum + chapter.steps, 0);

/** For a scenario that has none: a chapter ends where a row of expects does. */
function improviseChapters(steps: Action[]): Chapter[] {
  const ends = steps.flatMap((step, index) => {
    const next = steps[index + 1];
    return !next || ("expect" in step && !("expect" in next)) ? [index + 1] : [];
  });
  return ends.map((end, index) => {
    const own = steps.slice(ends[index - 1] ?? 0, end);
    const text = own.flatMap((step) => ("expect" in step ? [] : describe(step))).join(", then ");
    const seconds = own.reduce(
      (sum, { run }) => sum + ((run as { seconds?: number } | undefined)?.seconds ?? 0),
      0,
    );
    const speed = Math.min(TOP_SPEED, Math.ceil(seconds / WATCHABLE_SECONDS));
    return { title: `Part ${index + 1}`, text: text && `${text}.`, steps: own.length, speed };
  });
}

function describe(step: Action) {
  const [verb = "", detail] = Object.entries(step)[0] ?? [];
  if (Array.isArray(detail)) return `\`${verb}\` ${plural(detail.length, "object")}`;
  if (typeof detail !== "object" || detail === null) return `\`${verb}\` some YAML`;
  const { name, selector, seconds, steps } = detail as Partial<Record<string, string | number>>;
  if (verb !== "run") return `\`${verb}\` ${name ?? selector ?? ""}`;
  if (seconds !== undefined) return `\`run\` for ${plural(Number(seconds), "second")}`;
  return `\`run\` ${steps === undefined ? "until settled" : plural(Number(steps), "step")}`;
}
