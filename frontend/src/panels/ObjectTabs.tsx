import { Pencil } from "lucide-preact";
import { ApiError, messageOf } from "../api/http";
import type { ObjectRef } from "../api/types";
import { CodeView } from "../editor/CodeView";
import { show } from "../router";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { useLoaded } from "../ui/hooks";
import { Alarm, Loading } from "../ui/Text";
import { Feed } from "./Feed";

export const isGone = (error: unknown) => error instanceof ApiError && error.status === 404;

export function NotLoaded({ error }: { error: unknown }) {
  if (error === undefined) return <Loading>Loading</Loading>;
  return isGone(error) ? <p>It does not exist now.</p> : <Alarm>{messageOf(error)}</Alarm>;
}

export function EventsTab({ object, verbatim = true }: { object: ObjectRef; verbatim?: boolean }) {
  const { client, revision } = useSession();
  const { value, error } = useLoaded(() => client.events(object), revision.value);
  return value ? <Feed items={value} verbatim={verbatim} /> : <NotLoaded error={error} />;
}

export function YamlTab({ object }: { object: ObjectRef }) {
  const { client, revision, info } = useSession();
  const { value, error } = useLoaded(() => client.yaml(object), revision.value);
  if (value === undefined) return <NotLoaded error={error} />;
  return (
    <>
      {info.canEdit && (
        <div class="buttons">
          <Button icon={Pencil} onClick={() => show("yaml", { about: object })}>
            Edit
          </Button>
        </div>
      )}
      <CodeView label={`YAML of ${object.name}`} text={value} />
    </>
  );
}
