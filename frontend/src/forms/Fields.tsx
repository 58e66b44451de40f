import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

export interface Binding {
  value: string;
  onInput: (event: { currentTarget: { value: string } }) => void;
}

/** What is typed in a form, and a function that ties a control to one of its values. */
export function useFields<Name extends string>(initial: Record<Name, string>) {
  const [values, setValues] = useState(initial);
  const bind = (name: Name): Binding => ({
    value: values[name],
    onInput: ({ currentTarget: { value } }) => setValues((values) => ({ ...values, [name]: value })),
  });
  return [values, bind] as const;
}

type FieldProps = Binding & { label: string; wide?: boolean; required?: boolean; placeholder?: string };

function Labelled({ label, wide, children }: { label: string; wide?: boolean; children: ComponentChildren }) {
  return (
    <label class={wide ? "wide" : undefined}>
      {label}
      {children}
    </label>
  );
}

export function TextField({
  label,
  wide,
  ...input
}: FieldProps & { list?: string; pattern?: string; title?: string }) {
  return (
    <Labelled label={label} wide={wide}>
      <input type="text" autocomplete="off" autocapitalize="off" spellcheck={false} {...input} />
    </Labelled>
  );
}

export function NumberField(props: FieldProps & { min?: number; max?: number; step?: number }) {
  const { label, wide, ...input } = props;
  return (
    <Labelled label={label} wide={wide}>
      <input type="number" {...input} />
    </Labelled>
  );
}

export function SelectField({ label, wide, ...select }: FieldProps & { children: ComponentChildren }) {
  return (
    <Labelled label={label} wide={wide}>
      <select {...select} />
    </Labelled>
  );
}

export const optionsOf = (names: readonly string[]) =>
  names.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));

/** Leaves out the blanks, and gives nothing if all are blank. */
export function filled(values: Record<string, string>) {
  const entries = Object.entries(values).flatMap(([name, text]) =>
    text.trim() ? [[name, text.trim()] as const] : [],
  );
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** What a patch needs to get from `before` to `after`, where a blank removes the value. */
export function changed(before: Record<string, string>, after: Record<string, string>) {
  const entries = Object.entries(after)
    .filter(([name, text]) => text.trim() !== (before[name] ?? ""))
    .map(([name, text]) => [name, text.trim() || null] as const);
  return entries.length ? Object.fromEntries(entries) : undefined;
}
