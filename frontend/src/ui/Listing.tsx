import "./listing.css";
import type { ComponentChildren } from "preact";
import { CopyButton } from "./Copy";

/** Text for a terminal or a file, with a button that copies it. */
export function Listing(props: { title: string; text: string; children?: ComponentChildren }) {
  const { title, text, children } = props;
  return (
    <figure class="listing" aria-label={title}>
      <figcaption>
        {title} <CopyButton look="quiet" text={text} what="this text" />
      </figcaption>
      <pre tabIndex={0}>{children ?? text}</pre>
    </figure>
  );
}

const LINE_KINDS = [
  [/^(\+\+\+|---) /, "file"],
  [/^@@/, "place"],
  [/^\+/, "added"],
  [/^-/, "removed"],
] as const;

/** A unified diff. Its signs stay, so colour is not the only signal. */
export function Diff({ text }: { text: string }) {
  return (
    <Listing title="Change to the YAML" text={text}>
      {text
        .trimEnd()
        .split("\n")
        .map((line) => (
          <span data-line={LINE_KINDS.find(([start]) => start.test(line))?.[1] ?? "kept"}>{`${line}\n`}</span>
        ))}
    </Listing>
  );
}
