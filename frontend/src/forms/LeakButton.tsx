import { TrendingUp } from "lucide-preact";
import type { PodMark } from "../api/types";
import { plural } from "../format";
import { isAlive } from "../ui/Pod";
import { ActionForm } from "./ActionForm";
import { ContainerField } from "./ContainerField";
import { optionsOf, SelectField, TextField, useFields } from "./Fields";
import { FormButton } from "./FormButton";

interface Props {
  pods: PodMark[];
  containers: { name: string }[];
}

const DURATIONS = { "0s": "At once", "1m": "1 minute", "10m": "10 minutes", "1h": "1 hour", "24h": "1 day" };

export function LeakButton({ name, pods, containers }: Props & { name: string }) {
  const running = pods.filter(isAlive);
  return (
    <FormButton
      icon={TrendingUp}
      label="Leak memory"
      title={`Leak memory in ${name}`}
      disabled={!running.length}
    >
      <LeakForm pods={running} containers={containers} />
    </FormButton>
  );
}

function LeakForm({ pods, containers }: Props) {
  const [values, bind] = useFields({ memory: "4Gi", over: "10m", pod: "", container: "" });
  const { memory, over } = values;
  const container = values.container || containers[0]?.name;
  const leaking = pods.filter(({ name }) => !values.pod || name === values.pod);
  const actions = leaking.map(({ namespace, name }) => ({
    use: { namespace, name, container, memory, over },
  }));
  return (
    <ActionForm submit="Start the leak" input={actions} actions={() => actions}>
      <TextField label="Memory grows to" required {...bind("memory")} />
      <SelectField label="Over" {...bind("over")}>
        {Object.entries(DURATIONS).map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </SelectField>
      {pods.length > 1 && (
        <SelectField label="In" wide {...bind("pod")}>
          <option value="">Each of {plural(pods.length, "running pod")}</option>
          {optionsOf(pods.map(({ name }) => name))}
        </SelectField>
      )}
      {containers.length > 1 && (
        <ContainerField containers={containers} {...bind("container")} value={container ?? ""} />
      )}
      <p class="hint wide">
        It grows as the clock runs, and ends when the container restarts or its pod is replaced.
      </p>
    </ActionForm>
  );
}
