import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { show } from "../router";
import { IconButton } from "../ui/Button";

export function PanelHeader(props: { title: string; closable?: boolean; children?: ComponentChildren }) {
  const heading = useRef<HTMLHeadingElement>(null);
  // A keyboard user who opens a panel from the stage lands in it, and is taken back when it closes.
  useLayoutEffect(() => {
    const opener = document.querySelector<HTMLElement>(":is(.stage, .top-bar) :focus-visible");
    if (!opener || props.closable === false) return;
    heading.current?.focus();
    return () => {
      if (heading.current?.closest(".panel")?.matches(":focus-within")) opener.focus();
    };
  }, []);
  return (
    <header class="panel-header">
      <h2 ref={heading} tabIndex={-1}>
        {props.title}
      </h2>
      {props.closable !== false && <IconButton icon={X} label="Close the panel" onClick={() => show(null)} />}
      {props.children && <div class="panel-facts">{props.children}</div>}
    </header>
  );
}
