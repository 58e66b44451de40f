import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { messageOf } from "../api/http";
import { bytes, cores, GiB } from "../format";
import { useSession } from "../session/session";
import { READY_MADE } from "../start/launch";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useLoaded } from "../ui/hooks";
import { attempt } from "../ui/Notices";
import { Alarm } from "../ui/Text";

export function AddNodeButton({ look, label }: { look: "primary" | "quiet"; label: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look={look} icon={Plus} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title="Add nodes" onClose={() => setOpen(false)}>
          <NodeForm />
        </Dialog>
      )}
    </>
  );
}

function NodeForm() {
  const { client, nodes, controls } = useSession();
  const [preset, setPreset] = useState("");
  const { value: drafts, error } = useLoaded(() => client.draftNodes(""));
  const lastSize = nodes.peek().at(-1)?.capacity;

  const add = (form: HTMLFormElement) => {
    const field = (name: string) => new FormData(form).get(name) as string;
    const spec = `${field("count")}x${preset || `${field("cpus")}cpu,${field("gib")}Gi`},${field("zones")}zones`;
    void attempt(async () => controls.act({ apply: (await client.draftNodes(spec)).results }));
  };
  return (
    <form method="dialog" class="fields" onSubmit={(event) => add(event.currentTarget)}>
      {error !== undefined && <Alarm>{messageOf(error)}</Alarm>}
      <label class="wide">
        Machine
        <select value={preset} onChange={(event) => setPreset(event.currentTarget.value)}>
          <option value="">A size of your own</option>
          {[...Map.groupBy(drafts?.presets ?? [], ({ provider }) => provider)].map(([provider, machines]) => (
            <optgroup label={provider}>
              {machines.map(({ name, millicores, memory }) => (
                <option value={name}>
                  {name}: {cores(millicores)} CPUs, {bytes(memory)}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      </label>
      {preset ? (
        <p class="hint wide">
          It gets the reservations that its provider publishes. A real machine has a few percent less memory
          than its nominal size.
        </p>
      ) : (
        <>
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
              step={0.25}
              defaultValue={lastSize ? Math.ceil(lastSize / GiB) : READY_MADE.gib}
            />
          </label>
        </>
      )}
      <label>
        How many
        <input name="count" type="number" required min={1} max={10_000} defaultValue={1} />
      </label>
      <label>
        Zones to spread them over
        <input name="zones" type="number" required min={0} max={100} defaultValue={0} />
      </label>
      <div class="buttons">
        <Button type="submit" look="primary">
          Add
        </Button>
      </div>
    </form>
  );
}
