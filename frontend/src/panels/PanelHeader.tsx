import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { show } from "../router";
import { IconButton } from "../ui/Button";

export function PanelHeader(props: { title: string; closable?: boolean; children?: ComponentChildren }) {
  return (
    <header class="panel-header">
      <h2>{props.title}</h2>
      {props.closable !== false && <IconButton icon={X} label="Close the panel" onClick={() => show(null)} />}
      {props.children && <div class="panel-facts">{props.children}</div>}
    </header>
  );
}
