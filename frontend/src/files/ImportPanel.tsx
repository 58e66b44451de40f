import { FileUp, FolderUp, Play, type LucideIcon } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { PanelHeader } from "../panels/PanelHeader";
import { useSession } from "../session/session";
import { openFiles } from "../start/launch";
import { Button } from "../ui/Button";
import { Listing } from "../ui/Listing";
import { attempt } from "../ui/Notices";
import { Alarm, Loading } from "../ui/Text";
import { latestLoad, loadFiles } from "./loading";
import { LoadReport } from "./LoadReport";
import { pickedIn, type Picked } from "./picking";

export function ImportPanel() {
  const { client, controls, waitsForPlay } = useSession();
  const [namespace, setNamespace] = useState("");
  const load = latestLoad.value?.sandbox === client.id ? latestLoad.value : null;
  const take = (files: Picked[]) => void attempt(() => openFiles(files, client, { namespace }));
  return (
    <section class="panel importing" aria-label="Import">
      <PanelHeader title="Bring your own cluster" />
      {!load && <Instructions />}
      {load && !load.loaded && !load.error && <Loading>Loading</Loading>}
      {load?.error && (
        <Alarm>
          <p>{load.error}</p>
          <p class="hint">Nothing was loaded.</p>
        </Alarm>
      )}
      {load?.loaded && (
        <LoadReport
          loaded={load.loaded}
          onCreateNamespaces={() =>
            void loadFiles(client, load.files, { ...load.options, createNamespaces: true })
          }
        />
      )}
      <div class="buttons">
        {load?.loaded && waitsForPlay.value && (
          <Button look="primary" icon={Play} onClick={() => controls.play()}>
            Now play
          </Button>
        )}
        <Chooser icon={FileUp} label="Choose files" onFiles={take} />
        <Chooser icon={FolderUp} label="Choose a folder" folder onFiles={take} />
      </div>
      <label class="inline-field hint">
        Namespace for manifests that name none
        <input
          placeholder="default"
          value={namespace}
          onInput={(event) => setNamespace(event.currentTarget.value)}
        />
      </label>
    </section>
  );
}

function Instructions() {
  return (
    <>
      <p>Drop files or folders anywhere on this page: manifests, an export of a cluster, or its usage.</p>
      <Listing title="Export a cluster" text="kubesandbox snapshot > snapshot.yaml" />
      <Listing
        title="Or with kubectl alone"
        text={
          "kubectl get nodes,all,quota,limits,pdb -A -o json > cluster.json\nkubectl top pods -A --containers > usage.txt"
        }
      />
      <p class="hint">
        A support bundle, a <code>cluster-info dump</code> and a CSV of usage over time work too. Secrets are
        kept without their values, and an export's environment values and ConfigMap data are masked.
      </p>
    </>
  );
}

function Chooser(props: {
  icon: LucideIcon;
  label: string;
  folder?: boolean;
  onFiles: (files: Picked[]) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  const choose = () => {
    if (!input.current) return;
    input.current.webkitdirectory = !!props.folder;
    input.current.value = "";
    input.current.click();
  };
  return (
    <>
      <Button icon={props.icon} onClick={choose}>
        {props.label}
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={(event) => props.onFiles(pickedIn(event.currentTarget))}
      />
    </>
  );
}
