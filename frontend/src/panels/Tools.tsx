import {
  ArrowUpFromLine,
  Ban,
  CircleCheck,
  Gauge,
  Power,
  PowerOff,
  RefreshCw,
  Scaling,
  SlidersHorizontal,
  Trash2,
} from "lucide-preact";
import { useState } from "preact/hooks";
import type { NodeRow, ObjectRef, Story } from "../api/types";
import { plural } from "../format";
import { specPatch } from "../forms/actions";
import { ResourcesForm, RolloutForm, ScaleForm } from "../forms/ChangeForms";
import { FormButton } from "../forms/FormButton";
import { LeakButton } from "../forms/LeakButton";
import { QuotaForm } from "../forms/QuotaForm";
import { ButtonCommands } from "../forms/Spelling";
import { nodeRef } from "../router";
import { DeleteDialog } from "../sandbox/DeleteDialog";
import { Button } from "../ui/Button";
import { OneClick, type Deed } from "./OneClick";

const ROLLED_OUT = ["Deployment", "StatefulSet", "DaemonSet"];

/** What can be done to anything but a node or a pod. */
export function ObjectTools({ object, story }: { object: ObjectRef; story?: Story }) {
  const { kind, name } = object;
  const template = story?.template;
  return (
    <div class="buttons tools">
      {typeof story?.replicas === "number" && (
        <FormButton icon={Scaling} label="Scale" title={`Scale ${name}`}>
          <ScaleForm workload={object} replicas={story.replicas} />
        </FormButton>
      )}
      {template && ROLLED_OUT.includes(kind) && (
        <>
          <FormButton
            icon={SlidersHorizontal}
            label="Resources"
            title={`Requests, limits and priority of ${name}`}
          >
            <ResourcesForm workload={object} template={template} />
          </FormButton>
          <FormButton icon={RefreshCw} label="Roll out" title={`Roll out ${name}`}>
            <RolloutForm workload={object} template={template} />
          </FormButton>
        </>
      )}
      {template && <LeakButton name={name} pods={story.pods} containers={template.containers} />}
      {kind === "Namespace" && (
        <FormButton icon={Gauge} label="Quota" title="Set a namespace’s quota">
          <QuotaForm namespace={name} />
        </FormButton>
      )}
      <DeleteButton object={object} />
    </div>
  );
}

export function NodeTools({ node, story }: { node: NodeRow; story: Story }) {
  const [force, setForce] = useState(false);
  const deeds = nodeDeeds(node, story, force);
  return (
    <>
      <div class="buttons tools">
        {/* Keyed by place, so that focus stays on Cordon as it turns into Uncordon. */}
        {deeds.map((deed, place) => (
          <OneClick key={place} {...deed} />
        ))}
        <DeleteButton object={nodeRef(node.name)} />
        <label class="hint option">
          <input type="checkbox" checked={force} onChange={() => setForce(!force)} />
          <span>
            Drain with <code>--force --delete-emptydir-data</code>
          </span>
        </label>
      </div>
      <ButtonCommands buttons={deeds} />
    </>
  );
}

function nodeDeeds({ name, zone, cordoned }: NodeRow, story: Story, force: boolean): Deed[] {
  const power = (what: string, silent: boolean, title: string, target: object): Deed =>
    silent
      ? { icon: Power, label: `Recover ${what}`, title: `Bring back ${title}`, action: { recover: target } }
      : {
          icon: PowerOff,
          label: `Fail ${what}`,
          title: `Stop the heartbeats of ${title}`,
          action: { fail: target },
        };
  const wholeZone = (silent: boolean) =>
    power("zone", silent, `${plural(story.zoneSize, "node")} in ${zone}`, {
      selector: `topology.kubernetes.io/zone=${zone}`,
    });
  return [
    {
      icon: cordoned ? CircleCheck : Ban,
      label: cordoned ? "Uncordon" : "Cordon",
      title: cordoned ? "Take new pods again" : "Take no new pods",
      action: specPatch(nodeRef(name), { unschedulable: !cordoned }),
    },
    {
      icon: ArrowUpFromLine,
      label: "Drain",
      title: "Cordon it and evict its pods",
      action: { drain: { name, force, deleteEmptydirData: force } },
    },
    power("node", story.silent, name, { name }),
    ...(story.silentInZone < story.zoneSize ? [wholeZone(false)] : []),
    ...(story.silentInZone > 0 ? [wholeZone(true)] : []),
  ];
}

function DeleteButton({ object }: { object: ObjectRef }) {
  const [deleting, setDeleting] = useState(false);
  return (
    <>
      <Button icon={Trash2} data-small onClick={() => setDeleting(true)}>
        Delete
      </Button>
      {deleting && <DeleteDialog object={object} onClose={() => setDeleting(false)} />}
    </>
  );
}
