import { Download, Share2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { download } from "../files/download";
import { sandboxPath } from "../router";
import { useSession } from "../session/session";
import { recall } from "../start/recent";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/Copy";
import { Dialog } from "../ui/Dialog";
import { attempt } from "../ui/Notices";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export function ShareButton() {
  const { client, info } = useSession();
  const [open, setOpen] = useState(false);
  const viewToken = info.canEdit ? recall(client.id)?.viewToken : client.token;
  const link = (token: string) => location.origin + sandboxPath(client.id, token);
  const save = (of: "scenario" | "manifests") =>
    void attempt(async () => download(`${of}-${client.id}.yaml`, await client.exported(of)));
  return (
    <>
      <Button look="quiet" icon={Share2} onClick={() => setOpen(true)}>
        Share
      </Button>
      {open && (
        <Dialog title="Share this sandbox" onClose={() => setOpen(false)}>
          {viewToken ? (
            <LinkField
              label="View link"
              hint="Follows live, and cannot change anything."
              link={link(viewToken)}
            />
          ) : (
            <p class="hint">The view link is in the browser that made this sandbox.</p>
          )}
          {info.canEdit && (
            <LinkField label="Edit link" hint="Can do all that you can." link={link(client.token)} />
          )}
          {LOOPBACK.includes(location.hostname) && (
            <p class="hint">These links point at {location.hostname}, so they open on this computer only.</p>
          )}
          <div class="link-field">
            <p>
              <b>As a file</b>{" "}
              <span class="hint">
                A scenario replays to this very state. Manifests are its objects alone.
              </span>
            </p>
            <div class="buttons">
              <Button icon={Download} onClick={() => save("scenario")}>
                Scenario
              </Button>
              <Button icon={Download} onClick={() => save("manifests")}>
                Manifests
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

function LinkField({ label, hint, link }: { label: string; hint: string; link: string }) {
  return (
    <div class="link-field">
      <p>
        <b>{label}</b> <span class="hint">{hint}</span>
      </p>
      <input
        readOnly
        aria-label={label}
        value={link}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <CopyButton text={link} what="the link" />
    </div>
  );
}
