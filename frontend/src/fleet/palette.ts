import { useEffect, useState } from "preact/hooks";

const NAMES = ["track", "fill", "ink", "alarm", "alarm-track"] as const;

export type Palette = Record<(typeof NAMES)[number], string>;

/** A canvas cannot read `light-dark()`, so each variable is resolved as the element's own colour. */
export function paletteOf(element: HTMLElement) {
  const resolved = NAMES.map((name) => {
    element.style.color = `var(--${name})`;
    return [name, getComputedStyle(element).color];
  });
  return Object.fromEntries(resolved) as Palette;
}

/** A number that changes whenever the theme does, by the switch or with the system's. */
export function useThemeChanges() {
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    const count = () => setChanges((earlier) => earlier + 1);
    const [observer, system] = [new MutationObserver(count), matchMedia("(prefers-color-scheme: dark)")];
    observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    system.addEventListener("change", count);
    return () => {
      observer.disconnect();
      system.removeEventListener("change", count);
    };
  }, []);
  return changes;
}
