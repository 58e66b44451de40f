import { optionsOf, SelectField, type Binding } from "./Fields";

export function ContainerField({ containers, ...binding }: Binding & { containers: { name: string }[] }) {
  return (
    <SelectField label="Container" {...binding}>
      {optionsOf(containers.map(({ name }) => name))}
    </SelectField>
  );
}
