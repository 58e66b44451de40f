import "./boards.css";
import type { ComponentChildren } from "preact";
import { whole } from "../format";
import { Showing } from "../ui/Text";

interface Props {
  title: string;
  shown: number;
  total: number;
  class?: string;
  children: ComponentChildren;
}

/** A titled list under the nodes, which says so when it is cut short or filtered. */
export function Board({ title, shown, total, class: name = "", children }: Props) {
  return (
    <section class={`board ${name}`} aria-label={title} data-empty={total === 0}>
      <h2>
        {title} <span class="count">{whole(total)}</span>{" "}
        {shown > 0 && <Showing shown={shown} total={total} />}
      </h2>
      {shown === 0 && total > 0 ? <p class="hint">None matches the filter.</p> : children}
    </section>
  );
}
