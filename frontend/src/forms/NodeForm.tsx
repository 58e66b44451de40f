import { messageOf } from "../api/http";
import { bytes, cores, GiB } from "../format";
import { useSession } from "../session/session";
import { READY_MADE } from "../start/launch";
import { useLoaded } from "../ui/hooks";
import { Alarm } from "../ui/Text";
import { ActionForm } from "./ActionForm";
import { NumberField, SelectField, useFields } from "./Fields";

const MOST_SPELLED = 5;

export function NodeForm() {
  const { client, nodes } = useSession();
  const { value: drafts, error } = useLoaded(() => client.draftNodes(""));
  const lastSize = nodes.peek().at(-1)?.capacity;
  const [values, bind] = useFields({
    preset: "",
    cpus: String(READY_MADE.cpus),
    gib: String(lastSize ? Math.ceil(lastSize / GiB) : READY_MADE.gib),
    count: "1",
    zones: "0",
  });
  const { preset, cpus, gib, zones } = values;
  const count = Number(values.count);
  const adding = (count: number) => async () => {
    const { results } = await client.draftNodes(`${count}x${preset || `${cpus}cpu,${gib}Gi`},${zones}zones`);
    return [{ apply: results }];
  };
  return (
    <ActionForm
      submit="Add nodes"
      input={values}
      actions={adding(count)}
      sample={adding(Math.min(count, MOST_SPELLED))}
    >
      {error !== undefined && <Alarm>{messageOf(error)}</Alarm>}
      <SelectField label="Machine" wide {...bind("preset")}>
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
      </SelectField>
      {preset ? (
        <p class="hint wide">
          It gets the reservations that its provider publishes. A real machine has a few percent less memory
          than its nominal size.
        </p>
      ) : (
        <>
          <NumberField label="CPUs" required min={1} {...bind("cpus")} />
          <NumberField label="Memory in GiB" required min={0.25} step={0.25} {...bind("gib")} />
        </>
      )}
      <NumberField label="How many" required min={1} max={10_000} {...bind("count")} />
      <NumberField label="Zones to spread over" required min={0} max={100} {...bind("zones")} />
      {count > MOST_SPELLED && <p class="hint wide">The commands and YAML show the first {MOST_SPELLED}.</p>}
    </ActionForm>
  );
}
