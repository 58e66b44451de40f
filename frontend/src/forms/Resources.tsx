import type { SandboxClient } from "../api/client";
import { NumberField, TextField, type Binding } from "./Fields";

type Name = "memoryRequest" | "memoryLimit" | "cpuRequest" | "cpuLimit" | "priority";

// Kubernetes answers 1.5GB with a regular expression, and takes 256m for a quarter of a byte.
const MEMORY = {
  pattern: String.raw`\s*[\d.]+([KMGTPE]i|[kMGTPE]|[eE]\d+)?\s*`,
  title: "Write memory as Kubernetes does, such as 256Mi or 1.5Gi.",
};

export function ResourceFields({ bind }: { bind: (name: Name) => Binding }) {
  return (
    <>
      <TextField label="Memory request" placeholder="none, or 256Mi" {...MEMORY} {...bind("memoryRequest")} />
      <TextField label="Memory limit" placeholder="none, or 1Gi" {...MEMORY} {...bind("memoryLimit")} />
      <TextField label="CPU request" placeholder="none, or 100m" {...bind("cpuRequest")} />
      <TextField label="CPU limit" placeholder="none, or 1" {...bind("cpuLimit")} />
      <NumberField label="Priority" placeholder="default" {...bind("priority")} />
    </>
  );
}

export const resourcesOf = (values: Record<Name, string>) => ({
  requests: { memory: values.memoryRequest, cpu: values.cpuRequest },
  limits: { memory: values.memoryLimit, cpu: values.cpuLimit },
});

interface PriorityClass {
  metadata: { name: string };
  value: number;
}

/** A pod has its priority from a class: the name of one with this value, and the class to create if none has. */
export async function priorityClass(client: SandboxClient, priority: string) {
  if (!priority) return { name: undefined, missing: [] };
  const value = Number(priority);
  const classes = (await client.objects("PriorityClass")) as PriorityClass[];
  const existing = classes.find((each) => each.value === value);
  if (existing) return { name: existing.metadata.name, missing: [] };
  const name = `priority-${value < 0 ? "minus-" : ""}${Math.abs(value)}`;
  return {
    name,
    missing: [{ apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", metadata: { name }, value }],
  };
}
