import { useEffect, useState } from "preact/hooks";
import type { ObjectRef } from "../api/types";
import { useSession } from "../session/session";
import { useLoaded } from "../ui/hooks";
import { NotLoaded } from "./ObjectTabs";
import { UsageChart } from "./UsageChart";

/** The server replays history for each chart, so it is not asked at every revision. */
const REDRAW_MS = 2000;

export function UsageTab({ object }: { object: ObjectRef }) {
  const { client, revision } = useSession();
  const [version, setVersion] = useState(revision.peek());
  useEffect(() => {
    const timer = setInterval(() => setVersion(revision.peek()), REDRAW_MS);
    return () => clearInterval(timer);
  }, []);
  const { value, error } = useLoaded(() => client.usage(object), version);
  return value ? <UsageChart name={object.name} samples={value} /> : <NotLoaded error={error} />;
}
