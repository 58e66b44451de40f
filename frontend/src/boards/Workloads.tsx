import { Check, Hourglass, Minus, OctagonX, Plus, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { WhyButton } from "../advice/WhyButton";
import type { WorkloadRow } from "../api/types";
import { whole } from "../format";
import { refKey } from "../router";
import { DeleteDialog } from "../sandbox/DeleteDialog";
import { useSession } from "../session/session";
import { IconButton } from "../ui/Button";
import { Board } from "./Board";
import { ObjectButton } from "./ObjectButton";
import { BlockedWorkload } from "./Quotas";

export function Workloads({ workloads, total }: { workloads: WorkloadRow[]; total: number }) {
  return (
    <Board title="Workloads" class="workloads" shown={workloads.length} total={total}>
      <ul>
        {workloads.map((workload) => (
          <Workload key={refKey(workload)} workload={workload} />
        ))}
      </ul>
    </Board>
  );
}

function Workload({ workload }: { workload: WorkloadRow }) {
  const { info } = useSession();
  const [deleting, setDeleting] = useState(false);
  const { kind, name, wanted, ready, updated, blocked } = workload;
  const done = ready >= wanted && updated >= wanted;
  // A quota's refusal is drawn at its meter.
  const refusedHere = !!blocked && !blocked.quota;
  return (
    <li class="workload" data-wide={refusedHere} aria-label={`${kind} ${name}`}>
      {blocked ? <OctagonX class="bad" aria-label="refused" /> : done ? <Check /> : <Hourglass />}
      <div>
        <ObjectButton object={workload} />
        <p class="hint">
          <b>
            {whole(ready)}/{whole(wanted)} ready
          </b>
          {updated < wanted && ready > updated && `, ${whole(updated)} updated`} · {kind}
        </p>
      </div>
      {!done && !blocked && <WhyButton about={workload} brief />}
      {info.canEdit && workload.scalable && <Replicas workload={workload} />}
      {info.canEdit && (
        <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setDeleting(true)} />
      )}
      {refusedHere && <BlockedWorkload workload={workload} />}
      {deleting && <DeleteDialog object={workload} onClose={() => setDeleting(false)} />}
    </li>
  );
}

function Replicas({ workload }: { workload: WorkloadRow }) {
  const { controls } = useSession();
  // Kept here, so that quick clicks add up before the server has answered the first.
  const [text, setText] = useState(String(workload.wanted));
  useEffect(() => setText(String(workload.wanted)), [workload.wanted]);
  const count = Number(text);
  const scale = (replicas: number) => {
    setText(String(replicas));
    controls.patchSpec(workload, { replicas });
  };
  return (
    <div class="stepper">
      <IconButton
        icon={Minus}
        label={`Scale ${workload.name} down`}
        disabled={count < 1}
        onClick={() => scale(count - 1)}
      />
      <input
        type="number"
        min={0}
        required
        aria-label={`Replicas of ${workload.name}`}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onChange={({ currentTarget }) => {
          if (currentTarget.reportValidity()) scale(currentTarget.valueAsNumber);
        }}
      />
      <IconButton icon={Plus} label={`Scale ${workload.name} up`} onClick={() => scale(count + 1)} />
    </div>
  );
}
