import { Plus } from "lucide-preact";
import type { TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { GiB } from "../format";
import { useSession } from "../session/session";
import { nodeManifest, READY_MADE } from "../start/launch";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";

export function AddNodeButton({ look, label }: { look: "primary" | "quiet"; label: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look={look} icon={Plus} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title="Add a node" onClose={() => setOpen(false)}>
          <NodeForm />
        </Dialog>
      )}
    </>
  );
}

function NodeForm() {
  const { nodes, picture, controls } = useSession();
  const taken = new Set(nodes.peek().map((node) => node.name));
  let number = (picture.peek()?.totals.nodes ?? 0) + 1;
  while (taken.has(`node${number}`)) number++;
  const lastSize = nodes.peek().at(-1)?.capacity;

  const add = ({ currentTarget }: TargetedSubmitEvent<HTMLFormElement>) => {
    const field = (name: string) => new FormData(currentTarget).get(name) as string;
    const shape = { cpus: Number(field("cpus")), gib: Number(field("gib")), zone: field("zone") };
    controls.act({ apply: [nodeManifest(field("name"), shape)] });
  };
  return (
    <form method="dialog" class="fields" onSubmit={add}>
      <label>
        Name
        <input
          name="name"
          required
          defaultValue={`node${number}`}
          // Applying a name that exists would resize that node instead.
          onInput={({ currentTarget: input }) =>
            input.setCustomValidity(taken.has(input.value) ? "A node has this name already." : "")
          }
        />
      </label>
      <label>
        Zone (optional)
        <input name="zone" />
      </label>
      <label>
        CPUs
        <input name="cpus" type="number" required min={1} defaultValue={READY_MADE.cpus} />
      </label>
      <label>
        Memory in GiB
        <input
          name="gib"
          type="number"
          required
          min={0.25}
          step="any"
          defaultValue={lastSize ? Math.ceil(lastSize / GiB) : READY_MADE.gib}
        />
      </label>
      <div class="buttons">
        <Button type="submit" look="primary">
          Add
        </Button>
      </div>
    </form>
  );
}
