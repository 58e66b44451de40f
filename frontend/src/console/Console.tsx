import "./console.css";
import { X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSession } from "../session/session";
import { IconButton } from "../ui/Button";
import { KubeconfigButton } from "./Kubeconfig";
import { Prompt } from "./Prompt";
import type { Shell } from "./shell";

export function Console({ shell }: { shell: Shell }) {
  const namespaces = useSession().picture.value?.namespaces ?? [];
  const close = () => {
    shell.open.value = false;
    document.getElementById("console-button")?.focus();
  };
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || (event.target as Element).closest("dialog")) return;
    event.stopPropagation();
    close();
  };
  return (
    <section class="console" aria-label="Console" onKeyDown={closeOnEscape}>
      <header>
        <h2>Console</h2>
        <select
          aria-label="Namespace"
          title="Namespace"
          value={shell.namespace.value}
          onChange={({ currentTarget }) => (shell.namespace.value = currentTarget.value)}
        >
          {[...new Set([...namespaces, shell.namespace.value])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <KubeconfigButton />
        <IconButton icon={X} label="Close the console" onClick={close} />
      </header>
      <Transcript shell={shell} />
      <Prompt shell={shell} />
    </section>
  );
}

function Transcript({ shell }: { shell: Shell }) {
  const log = useRef<HTMLDivElement>(null);
  const exchanges = shell.exchanges.value;
  useLayoutEffect(() => log.current?.scrollTo({ top: log.current.scrollHeight }), [exchanges]);
  return (
    <div class="transcript" ref={log} role="log" aria-label="Output" tabIndex={0}>
      {!exchanges.length && (
        <p class="hint">
          The everyday kubectl commands work here, and <code>help</code> lists them. Tab completes; the arrows
          recall.
        </p>
      )}
      {exchanges.map(({ id, line, output, failed }) => (
        <pre key={id} data-failed={failed}>
          <b>$ {line}</b>
          <samp>{output ?? "…"}</samp>
        </pre>
      ))}
    </div>
  );
}
