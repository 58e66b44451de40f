import { Trash2 } from "lucide-preact";
import type { ObjectRef } from "../api/types";
import { deletion } from "../forms/actions";
import { Command } from "../forms/Spelling";
import { isShown, show } from "../router";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";

export function DeleteDialog({ object, onClose }: { object: ObjectRef; onClose: () => void }) {
  const { controls } = useSession();
  const remove = () => {
    controls.remove(object);
    if (isShown(object)) show(null);
  };
  return (
    <Dialog title={`Delete ${object.kind} ${object.name}?`} onClose={onClose}>
      <p>Any pods that belong to it go too.</p>
      <Command title="As kubectl" action={deletion(object)} />
      <form method="dialog" class="buttons" onSubmit={remove}>
        <Button type="submit" look="primary" icon={Trash2}>
          Delete
        </Button>
      </form>
    </Dialog>
  );
}
