import "./forms.css";
import { useMemo, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/http";
import type { Action } from "../api/types";
import { useSession } from "../session/session";
import { stored } from "../storage";
import { Choice } from "../ui/Choice";
import { useLoaded } from "../ui/hooks";
import { Listing } from "../ui/Listing";
import { Loading } from "../ui/Text";

const LANGUAGES = ["kubectl", "YAML"].map((name) => [name, name] as const);
const NO_COMMAND = "# kubectl cannot do this. The YAML is its step in a scenario.";

const language = stored("spelling-language", "kubectl");
const unfolded = stored("spelling-unfolded", true);

export type Actions = () => Action[] | Promise<Action[]>;

/** Asks again whenever `input` differs. The answer is null while there is nothing to do. */
function useSpelled(actions: Actions, input: unknown) {
  const { client } = useSession();
  const changes = useRef(0);
  const version = useMemo(() => ++changes.current, [JSON.stringify(input)]);
  return useLoaded(async () => {
    const steps = await actions();
    if (!steps.length) return null;
    const { yaml, commands } = await client.spell(steps);
    return { yaml, commands: commands.join("\n") || NO_COMMAND };
  }, version);
}

/** What a form stands for, kept current as it is filled in. */
export function Spelling({ actions, input }: { actions: Actions; input: unknown }) {
  const { value, error } = useSpelled(actions, input);
  return (
    <details
      class="fold spelling"
      open={unfolded.value}
      onToggle={({ currentTarget }) => (unfolded.value = currentTarget.open)}
    >
      <summary>As kubectl and YAML</summary>
      <Choice
        label="Written as"
        options={LANGUAGES}
        value={language.value}
        onChoose={(name) => (language.value = name)}
      />
      {error !== undefined ? (
        <p class="hint">{messageOf(error)}</p>
      ) : value === undefined ? (
        <Loading>Loading</Loading>
      ) : value === null ? (
        <p class="hint">It appears once the form has a change to make.</p>
      ) : language.value === "YAML" ? (
        <Listing title="YAML" text={value.yaml} />
      ) : (
        <Listing title="Commands" text={value.commands} />
      )}
    </details>
  );
}

export function Command({ title, action }: { title: string; action: Action }) {
  const { value, error } = useSpelled(() => [action], action);
  if (error !== undefined) return <p class="hint">{messageOf(error)}</p>;
  return value ? <Listing title={title} text={value.commands} /> : <Loading>Loading</Loading>;
}

/** What the buttons that act on one click stand for. Nothing is asked until it is unfolded. */
export function ButtonCommands({ buttons }: { buttons: { label: string; action: Action }[] }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="fold commands" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>As kubectl</summary>
      {open && buttons.map(({ label, action }) => <Command key={label} title={label} action={action} />)}
    </details>
  );
}
