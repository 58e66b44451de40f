import type { Action, Chapter, Scenario } from "../api/types";
import { plural } from "../format";

/** How long the timed runs of an improvised chapter take to watch. */
const WATCHABLE_SECONDS = 8;
const TOP_SPEED = 3600;

/** The steps that set up a challenge are played as one more chapter. */
export function chaptersOf({ steps, chapters, challenge }: Scenario): Chapter[] {
  const told = chapters?.length ? chapters : improviseChapters(steps);
  if (!challenge) return told;
  return [...told, { title: "Your turn", text: challenge.text, steps: challenge.steps?.length ?? 0 }];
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
    return { title: `Part ${index + 1}`, text: recount(own), steps: own.length, speed: watchableSpeed(own) };
  });
}

export function watchableSpeed(steps: Action[]) {
  const seconds = steps.reduce(
    (sum, { run }) => sum + ((run as { seconds?: number } | undefined)?.seconds ?? 0),
    0,
  );
  return Math.min(TOP_SPEED, Math.ceil(seconds / WATCHABLE_SECONDS)) || undefined;
}

export function recount(steps: Action[]) {
  const text = steps.flatMap((step) => ("expect" in step ? [] : describe(step))).join(", then ");
  return text && `${text}.`;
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
