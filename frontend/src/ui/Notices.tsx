import { signal } from "@preact/signals";
import { Info, TriangleAlert, X } from "lucide-preact";
import { messageOf } from "../api/http";
import type { Result } from "../api/types";
import { IconButton } from "./Button";

interface Notice {
  title: string;
  lines: readonly string[];
  alarm?: boolean;
}

const SHOWN_MS = 12_000;
const current = signal<Notice | null>(null);
let timer: number | undefined;

export function notify(notice: Notice) {
  current.value = notice;
  clearTimeout(timer);
  timer = setTimeout(() => (current.value = null), SHOWN_MS);
}

export const isRefusal = (result: Result) => result.code >= 400;

export function notifyRefusals(results: Result[]) {
  const lines = results.filter(isRefusal).map(({ code, message }) => `${code}: ${message}`);
  if (lines.length) notify({ title: "Kubernetes refused", lines, alarm: true });
}

/** Does the work, and tells the user if it fails. */
export async function attempt(work: () => Promise<unknown>) {
  try {
    await work();
  } catch (error) {
    notify({ title: "That did not work", lines: [messageOf(error)], alarm: true });
  }
}

export function Notices() {
  const notice = current.value;
  return (
    <div aria-live="assertive">
      {notice && (
        <div class="notice" data-alarm={notice.alarm} onPointerEnter={() => clearTimeout(timer)}>
          {notice.alarm ? <TriangleAlert /> : <Info />}
          <div>
            <strong>{notice.title}</strong>
            {notice.lines.map((line) => (
              <p>{line}</p>
            ))}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={() => (current.value = null)} />
        </div>
      )}
    </div>
  );
}
