import "./sandbox.css";
import { WifiOff } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { SandboxClient } from "../api/client";
import { ApiError } from "../api/http";
import type { SandboxInfo } from "../api/types";
import { Console } from "../console/Console";
import { Shell } from "../console/shell";
import { DropTarget } from "../files/DropTarget";
import { takeSeat } from "../classroom/student";
import { useTeaching } from "../lesson/teaching";
import { isEmbedded, presenting } from "../router";
import { SidePanel } from "../panels/SidePanel";
import { Session, SessionContext } from "../session/session";
import { openFiles } from "../start/launch";
import { remember } from "../start/recent";
import { Interlude } from "./Interlude";
import { Link } from "../ui/Button";
import { useLoaded, useTitle } from "../ui/hooks";
import { attempt } from "../ui/Notices";
import { Loading } from "../ui/Text";
import { Stage } from "./Stage";
import { EmbeddedBar, PresenterBar, TopBar } from "./TopBar";
import { Transport } from "./Transport";

const RETRY_MS = 2000;

export function SandboxPage({ id, token }: { id: string; token: string }) {
  const client = useMemo(() => new SandboxClient(id, token), [id, token]);
  const [tries, setTries] = useState(0);
  const { value: info, error } = useLoaded(() => client.info(), tries);
  const denied = error instanceof ApiError && error.status >= 400 && error.status < 500;
  useEffect(() => {
    if (error === undefined || denied) return;
    const timer = setTimeout(() => setTries(tries + 1), RETRY_MS);
    return () => clearTimeout(timer);
  }, [error]);

  if (denied) return <Denied />;
  if (info) return <OpenSandbox client={client} info={{ ...info, canEdit: info.canEdit && !isEmbedded }} />;
  return (
    <Interlude>
      <Loading>{error ? "The server is not answering. Trying again" : "Opening the sandbox"}</Loading>
    </Interlude>
  );
}

function OpenSandbox({ client, info }: { client: SandboxClient; info: SandboxInfo }) {
  const session = useMemo(() => new Session(client, info), [client]);
  const teaching = useTeaching(session);
  const shell = useMemo(() => new Shell(client), [client]);
  const title = info.title || "Sandbox";
  useTitle(title);
  useEffect(() => {
    if (!isEmbedded) remember({ id: client.id, token: client.token, title, canEdit: info.canEdit });
    return session.follow();
  }, [session]);
  useEffect(() => {
    if (teaching && !info.canEdit && !isEmbedded) void attempt(() => takeSeat(client));
  }, [teaching]);

  const status = session.stream.status.value;
  if (status === "denied") return <Denied />;
  return (
    <SessionContext.Provider value={session}>
      <div class="sandbox" data-embedded={isEmbedded}>
        {isEmbedded ? (
          <EmbeddedBar title={title} />
        ) : info.canEdit && presenting.value ? (
          <PresenterBar title={title} />
        ) : (
          <TopBar title={title} shell={shell} lesson={teaching?.lesson} />
        )}
        <div class="offline" role="status">
          {status === "offline" && (
            <p>
              <WifiOff /> The connection dropped, so this picture may be out of date. Reconnecting…
            </p>
          )}
        </div>
        <Stage />
        {shell.open.value && <Console shell={shell} />}
        <SidePanel teaching={teaching} />
        <Transport />
        {info.canEdit && <DropTarget onFiles={(files) => void attempt(() => openFiles(files, client))} />}
      </div>
    </SessionContext.Provider>
  );
}

function Denied() {
  return (
    <Interlude>
      <h1>This link does not open a sandbox</h1>
      <p>
        It may have lost the part after <code>#</code> or been revoked, or the sandbox may be gone. On the
        machine that runs the server, <code>kubesandbox list</code> prints a fresh link to each one.
      </p>
      <Link class="button primary" href="/">
        Go to the start page
      </Link>
    </Interlude>
  );
}
