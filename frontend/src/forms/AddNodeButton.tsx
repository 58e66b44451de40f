import { Plus } from "lucide-preact";
import { FormButton } from "./FormButton";
import { NodeForm } from "./NodeForm";

export function AddNodeButton({ look, label }: { look: "primary" | "quiet"; label: string }) {
  return (
    <FormButton look={look} icon={Plus} label={label} title="Add nodes">
      <NodeForm />
    </FormButton>
  );
}
