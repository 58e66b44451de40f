import { Download, Plug } from "lucide-preact";
import { useState } from "preact/hooks";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Listing } from "../ui/Listing";
import { attempt } from "../ui/Notices";

const SHELLS = [
  [false, "bash or zsh"],
  [true, "PowerShell"],
] as const;

export function KubeconfigButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look="quiet" icon={Plug} onClick={() => setOpen(true)}>
        Use your own kubectl
      </Button>
      {open && (
        <Dialog title="Use your own kubectl" onClose={() => setOpen(false)}>
          <Handover />
        </Dialog>
      )}
    </>
  );
}

function saveFile(name: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function Handover() {
  const { client, info } = useSession();
  const [powerShell, setPowerShell] = useState(navigator.userAgent.includes("Windows"));
  const file = `kubesandbox-${client.id}.kubeconfig`;
  const pointAtIt = powerShell
    ? `$env:KUBECONFIG = "$HOME\\Downloads\\${file}"`
    : `export KUBECONFIG=~/Downloads/${file}`;
  const download = async () => saveFile(file, JSON.stringify(await client.kubeconfig(), null, 2));
  return (
    <>
      <p>This sandbox is a Kubernetes API server, so kubectl, client libraries and schedulers work on it.</p>
      <div class="buttons spread">
        <Button look="primary" icon={Download} onClick={() => void attempt(download)}>
          Download the kubeconfig
        </Button>
        <Choice label="Shell" options={SHELLS} value={powerShell} onChoose={setPowerShell} />
      </div>
      <Listing title="Then, in a terminal" text={`${pointAtIt}\nkubectl get nodes`} />
      <p class="hint">
        That holds for one terminal, and leaves your own kubeconfig as it is. Whoever has the file can{" "}
        {info.canEdit ? "change" : "read, but not change,"} this sandbox.
      </p>
    </>
  );
}
