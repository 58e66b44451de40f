import { useSession } from "../session/session";
import { ActionForm } from "./ActionForm";
import { filled, NumberField, optionsOf, SelectField, TextField, useFields } from "./Fields";
import { missingNamespace, NamespaceField } from "./Namespace";
import { priorityClass, ResourceFields, resourcesOf } from "./Resources";

const KINDS = ["Deployment", "StatefulSet", "Job", "Pod"];

const DEFAULTS = {
  kind: "Deployment",
  name: "app",
  namespace: "default",
  replicas: "2",
  memoryRequest: "512Mi",
  memoryLimit: "",
  cpuRequest: "",
  cpuLimit: "",
  priority: "",
  usage: "",
  runFor: "5m",
};

export function WorkloadForm() {
  const session = useSession();
  const existing = [
    ...(session.picture.value?.workloads ?? []),
    ...session.pods.value.map(({ namespace, name }) => ({ kind: "Pod", namespace, name })),
  ];
  const [values, bind] = useFields({
    ...DEFAULTS,
    name: freeName(new Set(existing.map(({ name }) => name))),
  });
  const { kind, name, namespace } = values;
  const taken = existing.some(
    (each) => each.kind === kind && each.namespace === namespace && each.name === name,
  );
  const actions = async () => {
    const priority = await priorityClass(session.client, values.priority);
    return [
      {
        apply: [
          ...missingNamespace(session, namespace),
          ...priority.missing,
          manifest(values, priority.name),
        ],
      },
    ];
  };
  return (
    <ActionForm submit={`Add ${kind}`} input={values} actions={actions}>
      <SelectField label="Kind" {...bind("kind")}>
        {optionsOf(KINDS)}
      </SelectField>
      <TextField label="Name" required {...bind("name")} />
      <NamespaceField wide={kind === "Pod"} {...bind("namespace")} />
      {kind !== "Pod" && (
        <NumberField label={kind === "Job" ? "Pods" : "Replicas"} required min={0} {...bind("replicas")} />
      )}
      <ResourceFields bind={bind} />
      <TextField label="Memory really used" placeholder="its request" {...bind("usage")} />
      {kind === "Job" && <TextField label="Each pod runs for" required {...bind("runFor")} />}
      {taken && (
        <p class="hint wide" role="status">
          There is a {kind} of this name already, and this changes it.
        </p>
      )}
    </ActionForm>
  );
}

function freeName(taken: Set<string>) {
  let name = DEFAULTS.name;
  for (let number = 2; taken.has(name); number++) name = `${DEFAULTS.name}${number}`;
  return name;
}

function manifest(values: typeof DEFAULTS, priorityClassName?: string) {
  const { kind, name, namespace } = values;
  const isJob = kind === "Job";
  const { requests, limits } = resourcesOf(values);
  const resources = { requests: filled(requests), limits: filled(limits) };
  const labels = { app: name };
  const annotations = filled({
    "kubesandbox/memory": values.usage,
    "kubesandbox/run-for": isJob ? values.runFor : "",
  });
  const podSpec = {
    priorityClassName,
    restartPolicy: isJob ? "Never" : undefined,
    containers: [{ name: "app", image: `${name}:1`, resources }],
  };
  const metadata = { name, namespace };
  if (kind === "Pod")
    return { apiVersion: "v1", kind, metadata: { ...metadata, labels, annotations }, spec: podSpec };

  const template = { metadata: { labels, annotations }, spec: podSpec };
  const replicas = Number(values.replicas);
  if (isJob)
    return {
      apiVersion: "batch/v1",
      kind,
      metadata,
      spec: { completions: replicas, parallelism: replicas, template },
    };
  const serviceName = kind === "StatefulSet" ? name : undefined;
  return {
    apiVersion: "apps/v1",
    kind,
    metadata,
    spec: { replicas, serviceName, selector: { matchLabels: labels }, template },
  };
}
