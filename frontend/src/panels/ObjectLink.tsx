import type { ObjectRef } from "../api/types";
import { linkToken, sandboxPath } from "../router";
import { useSession } from "../session/session";
import { Link } from "../ui/Button";

/** A name in running text, which leads to that object's panel. */
export function ObjectLink({ object }: { object: ObjectRef }) {
  return (
    <Link class="object-link" href={sandboxPath(useSession().client.id, linkToken.value, object)}>
      {object.name}
    </Link>
  );
}

export function InNamespace({ name }: { name: string }) {
  return (
    <>
      in namespace <ObjectLink object={{ kind: "Namespace", namespace: "", name }} />
    </>
  );
}
