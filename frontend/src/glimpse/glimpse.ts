import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useSession, type Session } from "../session/session";
import { attempt } from "../ui/Notices";
import type { Changes } from "./changes";

export interface Scene {
  session: Session;
  /** Given when two stand side by side. */
  name?: string;
  changes?: Changes;
}

/** Something other than the present, drawn on the stage under a banner. */
export interface Glimpse {
  kind: "Preview" | "The past" | "Comparison";
  title: string;
  sentence: string;
  scenes: Scene[];
  buttons?: ComponentChildren;
}

/** Lets a component put a glimpse on the stage, until it is closed, replaced or the component goes. */
export function useGlimpse<T extends Glimpse>() {
  const { glimpse } = useSession();
  const own = useRef<T | null>(null);
  const latestCall = useRef(0);
  const [loading, setLoading] = useState(false);

  const close = () => {
    latestCall.current++;
    setLoading(false);
    if (glimpse.peek() === own.current) glimpse.value = null;
  };
  const open = async (load: () => Promise<T>) => {
    const call = ++latestCall.current;
    setLoading(true);
    await attempt(async () => {
      const loaded = await load();
      if (call === latestCall.current) glimpse.value = own.current = loaded;
    });
    if (call === latestCall.current) setLoading(false);
  };
  useEffect(() => close, []);
  return { shown: glimpse.value === own.current ? own.current : null, loading, open, close };
}
