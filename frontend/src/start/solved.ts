import { stored } from "../storage";

/** The built-in lessons whose challenges were met in this browser. */
export const solvedLessons = stored<string[]>("solved", []);

export function markSolved(slug: string) {
  if (slug) solvedLessons.value = [...new Set([...solvedLessons.value, slug])];
}
