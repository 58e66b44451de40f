import { signal, type Signal } from "@preact/signals";

const PREFIX = "kubesandbox:";

export function load(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

export function save(key: string, value: unknown) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch (error) {
    // Storage may be full or forbidden. The page works on, but forgets this on a reload.
    console.warn(`Could not remember ${key}`, error);
  }
}

/** A signal that survives a reload. */
export function stored<T>(key: string, initial: T): Signal<T> {
  const first = (load(key) as T | null) ?? initial;
  const state = signal(first);
  let saved = first;
  state.subscribe((value) => {
    if (value !== saved) save(key, (saved = value));
  });
  return state;
}
