// The questions that need to be told more. Each is asked at once with a default, and again on a change.
import { useState } from "preact/hooks";
import { qualified } from "../format";
import { refKey } from "../router";
import { useSession } from "../session/session";
import { Asked } from "./Asked";

interface PickerProps {
  label: string;
  options: (readonly [value: string, text: string])[];
  value: string;
  onPick: (value: string) => void;
}

function Picker({ label, options, value, onPick }: PickerProps) {
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => onPick(currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

function Amount({ label, example, onSet }: { label: string; example: string; onSet: (to: string) => void }) {
  return (
    <label>
      {label}
      <input
        size={7}
        placeholder={example}
        onChange={({ currentTarget }) => onSet(currentTarget.value.trim())}
      />
    </label>
  );
}

export function Replicas() {
  const workloads = useSession().picture.value?.workloads.filter(({ scalable }) => scalable) ?? [];
  const [key, setKey] = useState("");
  const chosen = workloads.find((workload) => refKey(workload) === key) ?? workloads[0];
  if (!chosen) return <p class="hint">There is no workload with replicas yet.</p>;
  const { kind, namespace, name } = chosen;
  const options = workloads.map((each) => [refKey(each), `${qualified(each)} (${each.kind})`] as const);
  return (
    <>
      <div class="particulars">
        <Picker label="Workload" options={options} value={refKey(chosen)} onPick={setKey} />
      </div>
      <Asked question={{ question: "replicas", kind, namespace, name }} />
    </>
  );
}

export function FewestNodes() {
  const nodes = useSession().nodes.value.map(({ name }) => [name, name] as const);
  const [like, setLike] = useState("");
  const [cpu, setCpu] = useState("");
  const [memory, setMemory] = useState("");
  return (
    <>
      <div class="particulars">
        <Picker
          label="Nodes like"
          options={[["", "the commonest"], ...nodes]}
          value={like}
          onPick={setLike}
        />
        <Amount label="but with CPUs" example="e.g. 8" onSet={setCpu} />
        <Amount label="and memory" example="e.g. 32Gi" onSet={setMemory} />
      </div>
      <Asked
        question={{ question: "fewest-nodes", like: like || null, cpu: cpu || null, memory: memory || null }}
      />
    </>
  );
}

export function QuotaPlan() {
  const namespaces = useSession().picture.value?.namespaces.map((name) => [name, name] as const) ?? [];
  const [namespace, setNamespace] = useState("");
  return (
    <>
      <div class="particulars">
        <Picker
          label="Namespace"
          options={[["", "each in use"], ...namespaces]}
          value={namespace}
          onPick={setNamespace}
        />
      </div>
      <Asked question={{ question: "quota-plan", namespace: namespace || null }} />
    </>
  );
}
