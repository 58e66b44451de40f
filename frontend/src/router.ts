import { computed, signal } from "@preact/signals";
import type { ObjectRef } from "./api/types";
import { recall } from "./start/recent";

const TOOLS = [
  "yaml",
  "import",
  "scenario",
  "events",
  "advice",
  "what-if",
  "history",
  "class",
  "record",
] as const;
export type Tool = (typeof TOOLS)[number];

/** What the side panel shows. It is part of the address, so links and the back button reach it. */
export type Panel = Tool | ObjectRef | null;

const address = signal(location.href);
addEventListener("popstate", () => (address.value = location.href));

// The fragment never reaches the server or its logs, which is why the token travels there.
const fragment = computed(() => new URLSearchParams(new URL(address.value).hash.slice(1)));

/** The page is in a frame of another site, where it only ever shows. */
export const isEmbedded = location.pathname.startsWith("/embed/");

export const sandboxId = computed(
  () => /^\/(?:s|embed)\/([\w-]+)/.exec(new URL(address.value).pathname)?.[1],
);
export const presenting = computed(() => fragment.value.has("present"));
export const linkedLesson = computed(() => ({
  slug: fragment.value.get("lesson"),
  packed: fragment.value.get("scenario"),
}));
export const linkToken = computed(() => fragment.value.get("token"));

function readRef(key: string | null): ObjectRef | null {
  const [kind, namespace = "", name] = (key ?? "").split("/");
  return kind && name ? { kind, namespace, name } : null;
}

export const panel = computed((): Panel => {
  const shown = fragment.value.get("show");
  return TOOLS.find((tool) => tool === shown) ?? readRef(shown);
});

/** The object that a tool was opened for, if it was. */
export const toolSubject = computed(() => readRef(fragment.value.get("about")));

export function sandboxPath(id: string, token: string | null, shown: Panel = null, about?: ObjectRef) {
  const parts = new URLSearchParams(token ? { token } : {});
  if (shown) parts.set("show", typeof shown === "string" ? shown : refKey(shown));
  if (about) parts.set("about", refKey(about));
  return `/s/${id}/#${parts.toString().replaceAll("%2F", "/")}`;
}

export function navigate(path: string, { replace = false } = {}) {
  if (new URL(path, location.href).href === location.href) return;
  history[replace ? "replaceState" : "pushState"](null, "", path);
  address.value = location.href;
}

export function show(shown: Panel, { replace, about }: { replace?: boolean; about?: ObjectRef } = {}) {
  if (!sandboxId.value) return;
  const { hash } = new URL(sandboxPath(sandboxId.value, linkToken.value, shown, about), location.href);
  navigate(`#${hash.slice(1)}${presenting.value ? "&present" : ""}`, { replace });
}

export function present(on: boolean) {
  const id = sandboxId.value;
  if (!id) return;
  // The room can read the address bar, so the edit token leaves it if this browser remembers it.
  const token = recall(id)?.token === linkToken.value ? null : linkToken.value;
  navigate(sandboxPath(id, token) + (on ? "&present" : ""));
}

export const refKey = ({ kind, namespace, name }: ObjectRef) => `${kind}/${namespace}/${name}`;

export const shownObject = computed(() => (typeof panel.value === "string" ? null : panel.value));

export const isShown = (ref: ObjectRef) => !!shownObject.value && refKey(shownObject.value) === refKey(ref);

export const podRef = ({ namespace, name }: Omit<ObjectRef, "kind">) => ({ kind: "Pod", namespace, name });
export const nodeRef = (name: string) => ({ kind: "Node", namespace: "", name });
