import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { sandboxPath } from "../router";
import { useSession, type Session } from "../session/session";
import { recall, remember } from "../start/recent";
import { attempt } from "../ui/Notices";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export const isLocal = (link: string) => LOOPBACK.includes(new URL(link).hostname);

/** Where other computers find this server. */
export const publicOrigin = ({ info }: Session) => (isLocal(location.href) && info.room) || location.origin;

/** Counts the links that this tab has revoked, so that whatever shows one looks again. */
export const revocations = signal(0);

const latest = new WeakMap<Session, Promise<string | undefined>>();

/** The server keeps only tokens' hashes, so a browser that has no valid view token asks for a new one. */
async function validViewToken({ client }: Session, earlier?: string) {
  const known = recall(client.id);
  const kept = known?.viewToken ?? earlier;
  if (kept && (await client.tokens()).some(({ prefix }) => kept.startsWith(prefix))) return kept;
  const viewToken = await client.mint({ canEdit: false });
  if (known) remember({ ...known, viewToken });
  return viewToken;
}

/** One at a time, so that two parts of the page do not mint one each. */
async function viewTokenOf(session: Session) {
  if (!session.info.canEdit) return session.client.token;
  const token = Promise.resolve(latest.get(session)).then((earlier) => validViewToken(session, earlier));
  latest.set(
    session,
    token.catch(() => undefined),
  );
  return token;
}

export function useViewLink() {
  const session = useSession();
  const [token, setToken] = useState<string | null>(null);
  useEffect(
    () => void attempt(async () => setToken(await viewTokenOf(session))),
    [session, revocations.value],
  );
  return token && publicOrigin(session) + sandboxPath(session.client.id, token);
}
