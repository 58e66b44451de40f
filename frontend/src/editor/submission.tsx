import { useState } from "preact/hooks";
import { ApiError, messageOf } from "../api/http";
import type { Fault } from "../api/types";
import { Alarm } from "../ui/Text";

/** Sends an editor's text, and keeps what the server found wrong with it. */
export function useSubmission(usually: () => Promise<void>) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<{ message: string; fault: Fault | null; unread: boolean } | null>(
    null,
  );
  const submitWith = (send: () => Promise<void>) => {
    if (busy) return;
    setBusy(true);
    setProblem(null);
    void send()
      .catch((error: unknown) => {
        const message = messageOf(error);
        const { line, column } = error instanceof ApiError ? error.failure : {};
        const unread = error instanceof ApiError && error.status >= 400 && error.status < 500;
        setProblem({ message, unread, fault: line ? { message, line, column: column ?? 1 } : null });
      })
      .then(() => setBusy(false));
  };
  const alarm = problem && (
    <Alarm>
      <p>{problem.message}</p>
      {problem.unread && <p class="hint">Nothing was applied.</p>}
    </Alarm>
  );
  return { submit: () => submitWith(usually), submitWith, busy, alarm, fault: problem?.fault ?? null };
}
