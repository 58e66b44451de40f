import { Plus } from "lucide-preact";
import { FormButton } from "./FormButton";
import { NodeForm } from "./NodeForm";

export function AddNodeButton() {
  return (
    <FormButton look="primary" icon={Plus} label="Add the first node" title="Add nodes">
      <NodeForm />
    </FormButton>
  );
}
