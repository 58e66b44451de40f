import { load, save } from "../storage";

const KEPT = 30;

export interface Recent {
  id: string;
  token: string;
  /** Known only to the browser that made the sandbox. */
  viewToken?: string;
  title: string;
  /** For a fork, the sandbox that its line of forks began with. */
  root?: string;
  canEdit: boolean;
  openedAt: number;
}

// Read afresh each time, since other tabs add to it too.
export const recents = () => (load("recent") ?? []) as Recent[];

export const recall = (id: string) => recents().find((recent) => recent.id === id);

export const rootOf = (id: string) => recall(id)?.root ?? id;

export const relatives = (id: string) =>
  recents().filter((other) => other.id !== id && (other.root ?? other.id) === rootOf(id));

export function remember(sandbox: Omit<Recent, "openedAt">) {
  const known = recall(sandbox.id);
  // Opening your own view link must not cost you the right to edit.
  const entry = known?.canEdit && !sandbox.canEdit ? known : { ...known, ...sandbox };
  const all = [{ ...entry, openedAt: Date.now() }, ...recents().filter(({ id }) => id !== sandbox.id)];
  save("recent", all);
  // Its drafts go with it, since they may hold Secrets and nothing would lead to them again.
  for (const { id } of all.slice(KEPT)) forget(id);
}

export function forget(id: string) {
  save(
    "recent",
    recents().filter((recent) => recent.id !== id),
  );
  for (const part of ["draft", "scenario-draft", "source", "guesses", "notes", "console"])
    save(`${part}:${id}`, null);
}
