import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import type { Vocabulary } from "../api/types";
import { placeAt, type Place } from "./cursor";

const WORD = /[\w./-]*/;
const WHERE_A_WORD_STARTS = /(^ *(- +)*|[{,] *|: +)$/;

const entry = <T>(table: Record<string, T>, name = "") =>
  Object.hasOwn(table, name) ? table[name] : undefined;

const stated = ({ document }: Place, field: string) =>
  new RegExp(`^${field}: *["']?([\\w./-]+)`, "m").exec(document)?.[1];

/** In a type's name, `[]` stands before the items of a list and `{}` before the values of a map. */
function fieldsAt({ kinds, types }: Vocabulary, place: Place) {
  const ofAnyKind = { apiVersion: "string", kind: "string", metadata: "v1.ObjectMeta" };
  let fields: Record<string, string> = entry(types, entry(kinds, stated(place, "kind"))?.[1]) ?? ofAnyKind;
  let type = "";
  for (const key of place.path) {
    type = (type.startsWith("{}") ? type.slice(2) : (entry(fields, key) ?? "")).replace(/^\[\]/, "");
    fields = entry(types, type) ?? {};
  }
  return fields;
}

function inPlainWords(type: string, { types }: Vocabulary) {
  if (type.startsWith("[]")) return "list";
  if (type.startsWith("{}") || entry(types, type)) return "mapping";
  return type === "intstr" ? "number or string" : type.replace(/^int\d+$/, "number");
}

function keys(vocabulary: Vocabulary, place: Place, hasColon: boolean): Completion[] {
  return Object.entries(fieldsAt(vocabulary, place))
    .filter(([name]) => !place.siblings.includes(name))
    .map(([label, type]) => ({
      label,
      detail: inPlainWords(type, vocabulary),
      apply: hasColon ? label : `${label}: `,
    }));
}

function values({ kinds }: Vocabulary, place: Place): Completion[] {
  if (place.path.length) return [];
  if (place.valueOf === "kind") {
    const version = stated(place, "apiVersion");
    return Object.entries(kinds).map(([label, [detail]]) => ({
      label,
      detail,
      boost: +(detail === version),
    }));
  }
  if (place.valueOf !== "apiVersion") return [];
  const kind = entry(kinds, stated(place, "kind"));
  const versions = (kind ? [kind] : Object.values(kinds)).map(([version]) => version);
  return [...new Set(versions)].map((label) => ({ label }));
}

/** Completes `kind`, `apiVersion` and the names of fields. */
export function completeManifests(load: () => Promise<Vocabulary>): CompletionSource {
  let loading: Promise<Vocabulary | null> | null = null;
  return async (context) => {
    const { state, pos, explicit } = context;
    const word = context.matchBefore(WORD);
    if (!word || (!explicit && !/^\w/.test(word.text))) return null;
    const line = state.doc.lineAt(pos);
    const place = placeAt(state.doc.toString(), pos);
    if (!place || !WHERE_A_WORD_STARTS.test(state.sliceDoc(line.from, word.from))) return null;

    // After a failure, the next key asks again.
    const vocabulary = await (loading ??= load().catch(() => (loading = null)));
    if (!vocabulary) return null;
    const hasColon = /^\w*:/.test(state.sliceDoc(pos, line.to));
    const options = place.valueOf ? values(vocabulary, place) : keys(vocabulary, place, hasColon);
    // A word that lacks nothing needs no help, and Enter must then start a line.
    if (options.some(({ label, apply = label }) => apply === word.text)) return null;
    return { from: word.from, options };
  };
}
