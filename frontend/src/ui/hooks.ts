import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const RELOAD_GAP_MS = 400;

/** Loads when mounted, and again when `version` changes, but never twice at once or in a burst. */
export function useLoaded<T>(load: () => Promise<T>, version = 0): { value?: T; error?: unknown } {
  const [loaded, setLoaded] = useState<{ value?: T; error?: unknown }>({});
  const [resting, setResting] = useState(false);
  const loadedVersion = useRef<number | null>(null);
  useEffect(() => {
    if (resting || loadedVersion.current === version) return;
    loadedVersion.current = version;
    setResting(true);
    void load()
      .then(
        (value) => setLoaded({ value }),
        (error: unknown) => setLoaded({ error }),
      )
      .then(() => setTimeout(() => setResting(false), RELOAD_GAP_MS));
  }, [version, resting]);
  return loaded;
}

export const remInPixels = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** The width of an element in rem, since text and bars grow together on a large screen. */
export function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(50);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setWidth(entry.contentRect.width / remInPixels());
    });
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

export function useTitle(title?: string) {
  useEffect(() => {
    document.title = title ? `${title} · kubesandbox` : "kubesandbox";
  }, [title]);
}
