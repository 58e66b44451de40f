import { TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { whole } from "../format";

/** Plain text in which `backticks` mark code. Nothing else is markup. */
export function Ticked({ text }: { text: string }) {
  const unbroken = (words: string) => words.replace(/(\d) ([KMGT]iB)/g, "$1\u00a0$2");
  return (
    <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : unbroken(part)))}</>
  );
}

export function Prose({ text }: { text: string }) {
  return (
    <>
      {text.split(/\n\s*\n/).map((paragraph) => (
        <p>
          <Ticked text={paragraph} />
        </p>
      ))}
    </>
  );
}

/** A message exactly as a real cluster would give it. */
export function Verbatim({ text }: { text: string }) {
  return (
    <figure class="verbatim">
      <figcaption>Kubernetes says</figcaption>
      <samp>{text}</samp>
    </figure>
  );
}

export function Alarm({ children }: { children: ComponentChildren }) {
  return (
    <div class="alarm" role="alert">
      <TriangleAlert />
      <div>{children}</div>
    </div>
  );
}

export function Showing({ shown, total }: { shown: number; total: number }) {
  return shown < total ? (
    <span class="hint">
      showing {whole(shown)} of {whole(total)}
    </span>
  ) : null;
}

export function Loading({ children }: { children: string }) {
  return (
    <p class="loading" role="status">
      {children}
    </p>
  );
}
