import type { ComponentChildren } from "preact";
import { Brand } from "../ui/Brand";

/** A page with one thing to say. */
export function Interlude({ children }: { children: ComponentChildren }) {
  return (
    <main class="interlude">
      <Brand />
      {children}
    </main>
  );
}
