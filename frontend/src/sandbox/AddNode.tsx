import { Plus } from "lucide-preact";
import { FormButton } from "../forms/FormButton";
import { NodeForm } from "../forms/NodeForm";

export function AddNodeButton({ look, label }: { look: "primary" | "quiet"; label: string }) {
  return (
    <FormButton look={look} icon={Plus} label={label} title="Add nodes">
      <NodeForm />
    </FormButton>
  );
}
