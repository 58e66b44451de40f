import { useId } from "preact/hooks";
import { useSession, type Session } from "../session/session";
import { optionsOf, TextField, type Binding } from "./Fields";

export function NamespaceField(props: Binding & { wide?: boolean }) {
  const known = useSession().picture.value?.namespaces ?? [];
  const list = useId();
  return (
    <>
      <TextField label="Namespace" required list={list} {...props} />
      <datalist id={list}>{optionsOf(known)}</datalist>
    </>
  );
}

/** The Namespace to create first, if it is new. */
export const missingNamespace = ({ picture }: Session, name: string) =>
  picture.peek()?.namespaces.includes(name)
    ? []
    : [{ apiVersion: "v1", kind: "Namespace", metadata: { name } }];
