import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { Choice } from "../ui/Choice";
import { FormButton } from "./FormButton";
import { NodeForm } from "./NodeForm";
import { QuotaForm } from "./QuotaForm";
import { WorkloadForm } from "./WorkloadForm";

const TABS = ["Nodes", "Workload", "Quota"].map((name) => [name, name] as const);

export function AddButton() {
  const [tab, setTab] = useState("Nodes");
  return (
    <FormButton look="quiet" icon={Plus} label="Add" title="Add to the cluster">
      <Choice label="What to add" options={TABS} value={tab} onChoose={setTab} />
      {tab === "Nodes" && <NodeForm />}
      {tab === "Workload" && <WorkloadForm />}
      {tab === "Quota" && <QuotaForm />}
    </FormButton>
  );
}
