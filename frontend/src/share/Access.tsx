import "./access.css";
import { Eye, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { SandboxClient } from "../api/client";
import { messageOf } from "../api/http";
import type { TokenInfo } from "../api/types";
import { dateAndTime } from "../format";
import { navigate, sandboxPath } from "../router";
import { useSession } from "../session/session";
import { forget, recall, remember } from "../start/recent";
import { Button } from "../ui/Button";
import { useLoaded } from "../ui/hooks";
import { notify } from "../ui/Notices";
import { Alarm } from "../ui/Text";
import { revocations } from "./links";

/** Who can open the sandbox, and the way to be rid of it. */
export function Access() {
  const { client } = useSession();
  const { value: tokens, error } = useLoaded(() => client.tokens(), revocations.value);
  // A notice would be behind the dialog.
  const [failure, setFailure] = useState<unknown>();
  const attempt = (work: Promise<void>) => void work.then(() => setFailure(undefined), setFailure);
  const trouble = failure ?? error;
  return (
    <>
      <p class="hint">Revoking a link shuts out everyone who uses it, at once. Their own copies stay.</p>
      <ul class="tokens" aria-label="Links">
        {tokens?.map((token) => (
          <TokenRow key={token.prefix} token={token} attempt={attempt} />
        ))}
      </ul>
      {trouble !== undefined && <Alarm>{messageOf(trouble)}</Alarm>}
      <Deleting onConfirm={() => attempt(deleteSandbox(client))} />
    </>
  );
}

function TokenRow({ token, attempt }: { token: TokenInfo; attempt: (work: Promise<void>) => void }) {
  const { client } = useSession();
  const { prefix, canEdit, label, created, used } = token;
  const isOwn = client.token.startsWith(prefix);
  const verb = isOwn ? "Replace" : "Revoke";
  const revoke = async () => {
    await client.revoke(prefix);
    revocations.value++;
  };
  return (
    <li>
      {canEdit ? <Pencil /> : <Eye />}
      <p>
        <b>{label || (canEdit ? "Edit link" : "View link")}</b> <code>{prefix}…</code>
        <span class="hint">
          {isOwn ? "The one you are using" : used ? `Used ${dateAndTime(used)}` : "Never used"} · made{" "}
          {dateAndTime(created)}
        </span>
      </p>
      <Button
        aria-label={`${verb} ${prefix}`}
        onClick={() => attempt(isOwn ? replaceOwn(client, prefix) : revoke())}
      >
        {verb}
      </Button>
    </li>
  );
}

async function replaceOwn(client: SandboxClient, prefix: string) {
  const { id } = client;
  const token = await client.mint({ canEdit: true });
  // Kept before the old one goes, so that no failure in between locks the owner out.
  const known = recall(id);
  if (known) remember({ ...known, token });
  await new SandboxClient(id, token).revoke(prefix);
  navigate(sandboxPath(id, token), { replace: true });
  notify({ title: "The edit link was replaced", lines: ["The old one no longer opens this sandbox."] });
}

async function deleteSandbox(client: SandboxClient) {
  await client.delete();
  forget(client.id);
  navigate("/", { replace: true });
  notify({ title: "The sandbox was deleted", lines: [] });
}

function Deleting({ onConfirm }: { onConfirm: () => void }) {
  const [asking, setAsking] = useState(false);
  return (
    <div class="deleting">
      <div class="buttons">
        <Button icon={asking ? undefined : Trash2} onClick={() => setAsking(!asking)}>
          {asking ? "No, keep this sandbox" : "Delete sandbox…"}
        </Button>
        {asking && (
          <Button look="primary" icon={Trash2} onClick={onConfirm}>
            Delete for good
          </Button>
        )}
      </div>
      {asking && (
        <Alarm>
          The cluster, its history and every link to it go, and this cannot be undone. Forks stay.
        </Alarm>
      )}
    </div>
  );
}
