import { useEffect, useState } from "preact/hooks";
import type { SandboxClient } from "../api/client";
import { messageOf } from "../api/http";
import type { Inquiry } from "../api/types";
import { sleep } from "../session/controls";
import { useSession } from "../session/session";

const FIRST_POLL_MS = 60;
const SLOWEST_POLL_MS = 500;

export interface Search {
  state: "searching" | "finished" | "cancelled" | "failed";
  progress?: Inquiry["progress"];
  error?: string;
  /** The latest answer, which stays while the next is looked for. */
  found?: Inquiry;
  /** Someone has acted on the sandbox since `found` was worked out. */
  stale: boolean;
  cancel: () => void;
  again: () => void;
}

const unended = ({ state }: Inquiry) => state === "queued" || state === "running";

/** Yields the inquiry each time it is polled, and cancels it on the server once it is not wanted. */
async function* follow(client: SandboxClient, inquiry: Inquiry, wanted: AbortSignal) {
  for (let wait = FIRST_POLL_MS; unended(inquiry); wait = Math.min(wait * 1.5, SLOWEST_POLL_MS)) {
    yield inquiry;
    await sleep(wait);
    inquiry = await (wanted.aborted ? client.cancelInquiry(inquiry.id) : client.followInquiry(inquiry.id));
  }
  yield inquiry;
}

/** Runs a search on the server while the component is mounted. */
export function useSearch(start: () => Promise<Inquiry>): Search {
  const { client, acted } = useSession();
  const [round, setRound] = useState(() => new AbortController());
  const [found, setFound] = useState<Inquiry>();
  const [status, setStatus] = useState<Pick<Search, "state" | "progress" | "error">>({ state: "searching" });

  useEffect(() => {
    const search = async () => {
      for await (const inquiry of follow(client, await start(), round.signal)) {
        if (round.signal.aborted) continue;
        const { state, progress, error } = inquiry;
        if (state === "finished") setFound(inquiry);
        setStatus({
          state: state === "queued" || state === "running" ? "searching" : state,
          progress,
          error,
        });
      }
    };
    search().catch((error: unknown) => {
      if (!round.signal.aborted) setStatus({ state: "failed", error: messageOf(error) });
    });
    return () => round.abort();
  }, [round]);

  return {
    ...status,
    found,
    stale: acted.value > (found?.revision ?? Infinity),
    cancel: () => {
      round.abort();
      setStatus({ state: "cancelled" });
    },
    again: () => {
      setStatus({ state: "searching" });
      setRound(new AbortController());
    },
  };
}
