import { Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { ApiError, messageOf } from "../api/http";
import type { ObjectRef } from "../api/types";
import { CodeView } from "../editor/CodeView";
import { show } from "../router";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { useLoaded } from "../ui/hooks";
import { Alarm, Loading } from "../ui/Text";
import { Feed, WORDINGS } from "./Feed";

const isGone = (error: unknown) => error instanceof ApiError && error.status === 404;

export function NotLoaded({ error }: { error: unknown }) {
  if (error === undefined) return <Loading>Loading</Loading>;
  return isGone(error) ? <p>It does not exist now.</p> : <Alarm>{messageOf(error)}</Alarm>;
}

export function EventsTab({ object, verbatim: atFirst = true }: { object: ObjectRef; verbatim?: boolean }) {
  const { client, revision } = useSession();
  const [verbatim, setVerbatim] = useState(atFirst);
  // Asked for by its name, a pod's own events are quicker to find.
  const load = () => (object.kind === "Pod" ? client.events(object) : client.storyEvents(object));
  const { value, error } = useLoaded(load, revision.value);
  if (!value) return <NotLoaded error={error} />;
  return (
    <>
      {value.length > 0 && (
        <Choice label="Wording" options={WORDINGS} value={verbatim} onChoose={setVerbatim} />
      )}
      <Feed items={value} verbatim={verbatim} />
    </>
  );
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
