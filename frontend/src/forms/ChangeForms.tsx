import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { ObjectRef, Story } from "../api/types";
import { useSession } from "../session/session";
import { Choice } from "../ui/Choice";
import { ActionForm } from "./ActionForm";
import { specPatch } from "./actions";
import { ContainerField } from "./ContainerField";
import { changed, NumberField, TextField, useFields } from "./Fields";
import { priorityClass, ResourceFields, resourcesOf } from "./Resources";

type Template = NonNullable<Story["template"]>;
type Container = Template["containers"][number];

interface Props {
  workload: ObjectRef;
  template: Template;
}

const ROLLOUTS = [
  [false, "New image"],
  [true, "Restart"],
] as const;

export function ScaleForm({ workload, replicas }: { workload: ObjectRef; replicas: number }) {
  const [values, bind] = useFields({ replicas: String(replicas) });
  return (
    <ActionForm
      submit="Scale"
      input={values}
      actions={() => [specPatch(workload, { replicas: Number(values.replicas) })]}
    >
      <NumberField label="Replicas" required min={0} {...bind("replicas")} />
    </ActionForm>
  );
}

/** Draws a form afresh for each container that is chosen. */
function perContainer(Form: (props: Props & { container: Container }) => ComponentChildren) {
  return function ContainerForm(props: Props) {
    // As it was when the form opened, so that only what the user changes is patched.
    const [template] = useState(props.template);
    const { containers } = template;
    const [{ name }, bind] = useFields({ name: containers[0]?.name ?? "" });
    const container = containers.find((each) => each.name === name);
    return (
      <>
        {containers.length > 1 && (
          <div class="fields">
            <ContainerField containers={containers} {...bind("name")} />
          </div>
        )}
        {container && <Form key={name} workload={props.workload} template={template} container={container} />}
      </>
    );
  };
}

export const ResourcesForm = perContainer(function Resources({ workload, template, container }) {
  const { client } = useSession();
  const priorityBefore = String(template.priority ?? "");
  const [values, bind] = useFields({
    memoryRequest: container.requests.memory ?? "",
    memoryLimit: container.limits.memory ?? "",
    cpuRequest: container.requests.cpu ?? "",
    cpuLimit: container.limits.cpu ?? "",
    priority: priorityBefore,
  });
  const actions = async () => {
    const wanted = resourcesOf(values);
    const requests = changed(container.requests, wanted.requests);
    const limits = changed(container.limits, wanted.limits);
    const containers = (requests ?? limits) && [{ name: container.name, resources: { requests, limits } }];
    const priority = values.priority === priorityBefore ? null : await priorityClass(client, values.priority);
    if (!containers && !priority) return [];
    const spec = { containers, ...(priority && { priorityClassName: priority.name ?? null }) };
    return [
      ...(priority?.missing.length ? [{ apply: priority.missing }] : []),
      specPatch(workload, { template: { spec } }),
    ];
  };
  return (
    <ActionForm submit="Set resources" input={values} actions={actions}>
      <ResourceFields bind={bind} />
      <p class="hint wide">This changes the pod template, so it starts a rollout.</p>
    </ActionForm>
  );
});

export const RolloutForm = perContainer(function Rollout({ workload, container }) {
  const [restart, setRestart] = useState(false);
  const [{ image }, bind] = useFields({ image: nextImage(container.image) });
  const actions = () => {
    const template = restart
      ? { metadata: { annotations: { "kubectl.kubernetes.io/restartedAt": new Date().toISOString() } } }
      : { spec: { containers: [{ name: container.name, image }] } };
    return [specPatch(workload, { template })];
  };
  return (
    <ActionForm submit="Roll out" input={[restart, image]} actions={actions}>
      <div class="wide">
        <Choice label="What to roll out" options={ROLLOUTS} value={restart} onChoose={setRestart} />
      </div>
      {!restart && <TextField label="Image" wide required {...bind("image")} />}
      <p class="hint wide">
        The pod template has <code>{container.image}</code> now.
      </p>
    </ActionForm>
  );
});

/** web:1 leads to web:2. An image with no number at the end of its tag is left for the user to change. */
const nextImage = (image: string) =>
  image.includes("@") ? image : image.replace(/(?<=:[^/]*?)\d+$/, (number) => String(Number(number) + 1));
