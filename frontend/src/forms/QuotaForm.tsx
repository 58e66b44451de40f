import { useState } from "preact/hooks";
import { NotLoaded } from "../panels/ObjectTabs";
import { useSession } from "../session/session";
import { useLoaded } from "../ui/hooks";
import { ActionForm } from "./ActionForm";
import { changed, filled, TextField, useFields } from "./Fields";
import { missingNamespace, NamespaceField } from "./Namespace";

interface Quota {
  metadata: { name: string; namespace: string };
  spec?: { hard?: Record<string, string> };
}

const ITEMS: Record<string, { label: string; example: string }> = {
  pods: { label: "Pods", example: "10" },
  "requests.memory": { label: "Memory requests", example: "4Gi" },
  "limits.memory": { label: "Memory limits", example: "8Gi" },
  "requests.cpu": { label: "CPU requests", example: "2" },
  "limits.cpu": { label: "CPU limits", example: "4" },
};

export function QuotaForm({ namespace = "default" }: { namespace?: string }) {
  const { client } = useSession();
  const { value, error } = useLoaded(() => client.objects("ResourceQuota") as Promise<Quota[]>);
  return value ? <QuotaFields quotas={value} first={namespace} /> : <NotLoaded error={error} />;
}

function QuotaFields({ quotas, first }: { quotas: Quota[]; first: string }) {
  const session = useSession();
  const [{ namespace }, bind] = useFields({ namespace: first });
  // Only what was typed is kept, so the other fields follow the namespace's present quota.
  const [typed, setTyped] = useState<Record<string, string>>({});
  const quota = quotas.find(({ metadata }) => metadata.namespace === namespace);
  const before = quota?.spec?.hard ?? {};
  const actions = () => {
    const [kind, hard] = ["ResourceQuota", quota ? changed(before, typed) : filled(typed)];
    if (!hard) return [];
    if (quota) return [{ patch: { kind, namespace, name: quota.metadata.name, patch: { spec: { hard } } } }];
    const created = { apiVersion: "v1", kind, metadata: { name: "quota", namespace }, spec: { hard } };
    return [{ apply: [...missingNamespace(session, namespace), created] }];
  };
  return (
    <ActionForm submit="Set quota" input={[namespace, typed]} actions={actions}>
      <NamespaceField {...bind("namespace")} />
      {Object.keys({ ...ITEMS, ...before }).map((item) => (
        <TextField
          key={item}
          label={ITEMS[item]?.label ?? item}
          placeholder={ITEMS[item] ? `any, or ${ITEMS[item].example}` : "any"}
          value={typed[item] ?? before[item] ?? ""}
          onInput={({ currentTarget: { value } }) => setTyped((typed) => ({ ...typed, [item]: value }))}
        />
      ))}
      <p class="hint wide">
        {quota && `This changes the quota ${quota.metadata.name}. `}Each is a total for the namespace. Once a
        request or limit has a total, new pods must state theirs.
      </p>
    </ActionForm>
  );
}
