// Where the cursor is in a manifest. It goes by indentation, since half-typed YAML does not parse.

export interface Place {
  /** The keys of the mappings around the cursor, outermost first. */
  path: string[];
  /** The key whose value is being typed. Without one, a key is. */
  valueOf?: string;
  /** The keys that the same mapping has on other lines. */
  siblings: string[];
  /** The text of the document around the cursor. */
  document: string;
}

const SEPARATOR = /^---.*$/m;
const LINE = /^( *(?:- +)*)(?:([\w./-]+):(?= |$))?/;
const FLOW_TOKEN = /"[^"]*"?|'[^']*'?|([\w./-]+): |[{}[\],#]/g;

function outline(text: string) {
  const [, margin = "", key] = LINE.exec(text) ?? [];
  return { indent: margin.length, startsItem: margin.includes("-"), key };
}
type Line = ReturnType<typeof outline>;

const keyedLines = (lines: string[]) => lines.map(outline).filter(({ key }) => key);

function ancestors(upwards: Line[], indent: number) {
  const path: string[] = [];
  for (const line of upwards) {
    if (line.indent >= indent) continue;
    path.unshift(line.key ?? "");
    indent = line.indent;
  }
  return path;
}

function siblings(upwards: Line[], own: Line, downwards: Line[]) {
  const isOutside = (line: Line) => line.indent < own.indent;
  const isFirst = (line: Line) => line.indent === own.indent && line.startsItem;
  const keys = (lines: Line[], ends: (line: Line, previous: Line) => boolean) => {
    const end = lines.findIndex((line, index) => ends(line, lines[index - 1] ?? own));
    return lines.slice(0, end < 0 ? undefined : end).filter((line) => line.indent === own.indent);
  };
  return [
    ...keys(upwards, (line, previous) => isOutside(line) || isFirst(previous)),
    ...keys(downwards, (line) => isOutside(line) || isFirst(line)),
  ].flatMap(({ key }) => key ?? []);
}

/** The `{…}` and `[…]` that are open at the end of a line, each by its key. Null in a comment. */
function openBrackets(line: string) {
  const open: (string | undefined)[] = [];
  let valueOf: string | undefined;
  for (const [token, key] of line.matchAll(FLOW_TOKEN)) {
    if (token === "#") return null;
    if (token === "{" || token === "[") open.push(valueOf);
    if (token === "}" || token === "]") open.pop();
    if (key) valueOf = key;
    else if (open.length && /^[{}[\],]$/.test(token)) valueOf = undefined;
  }
  return { open, valueOf };
}

export function placeAt(text: string, at: number): Place | null {
  const before = text.slice(0, at).split(SEPARATOR).at(-1) ?? "";
  const after = text.slice(at).split(SEPARATOR, 1)[0] ?? "";
  const [typed = "", ...above] = before.split("\n").toReversed();
  const brackets = openBrackets(typed);
  if (!brackets) return null;
  const [own, upwards] = [outline(typed), keyedLines(above)];
  return {
    path: [...ancestors(upwards, own.indent), ...brackets.open.flatMap((key) => key ?? [])],
    valueOf: brackets.valueOf,
    siblings: brackets.open.length ? [] : siblings(upwards, own, keyedLines(after.split("\n").slice(1))),
    document: before + after,
  };
}
