import { useEffect, useState } from "preact/hooks";
import { sandboxPath } from "../router";
import { useSession, type Session } from "../session/session";
import { recall, remember } from "../start/recent";
import { attempt } from "../ui/Notices";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export const isLocal = (link: string) => LOOPBACK.includes(new URL(link).hostname);

/** Where other computers find this server. */
export const publicOrigin = ({ info }: Session) => (isLocal(location.href) && info.room) || location.origin;

const minted = new WeakMap<Session, Promise<string>>();

/** The server keeps only tokens' hashes, so a browser that has no view token asks for a new one. */
async function viewTokenOf(session: Session) {
  const { client, info } = session;
  if (!info.canEdit) return client.token;
  const known = recall(client.id);
  if (known?.viewToken) return known.viewToken;
  const minting = minted.get(session) ?? client.mintViewToken();
  minted.set(session, minting);
  const viewToken = await minting;
  if (known) remember({ ...known, viewToken });
  return viewToken;
}

export function useViewLink() {
  const session = useSession();
  const [token, setToken] = useState<string | null>(null);
  useEffect(() => void attempt(async () => setToken(await viewTokenOf(session))), [session]);
  return token && publicOrigin(session) + sandboxPath(session.client.id, token);
}
