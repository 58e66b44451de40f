import { Circle, Download, Image, Share2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { download } from "../files/download";
import type { Lesson } from "../lesson/lesson";
import { sourceOf } from "../lesson/teaching";
import { sandboxPath, show } from "../router";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { useLoaded } from "../ui/hooks";
import { attempt } from "../ui/Notices";
import { Access } from "./Access";
import { saveImage } from "./image";
import { LessonShare } from "./LessonShare";
import { LinkField } from "./LinkField";
import { isLocal, publicOrigin, useViewLink } from "./links";

const WAYS = [
  ["links", "Links"],
  ["files", "Files"],
  ["lesson", "As a lesson"],
  ["access", "Access"],
] as const;

export function ShareButton({ lesson }: { lesson?: Lesson }) {
  const [way, setWay] = useState<(typeof WAYS)[number][0] | null>(null);
  const { canEdit } = useSession().info;
  const ways = WAYS.filter(([name]) => canEdit || name !== "access");
  const close = () => setWay(null);
  return (
    <>
      <Button look="quiet" icon={Share2} onClick={() => setWay("links")}>
        Share
      </Button>
      {way && (
        <Dialog title="Share this sandbox" onClose={close}>
          <Choice label="How" options={ways} value={way} onChoose={setWay} />
          {way === "links" && <Links />}
          {way === "files" && <Files />}
          {way === "lesson" && lesson && <PlayedLesson lesson={lesson} />}
          {way === "lesson" && <Recording onStart={close} />}
          {way === "access" && <Access />}
        </Dialog>
      )}
    </>
  );
}

function Links() {
  const session = useSession();
  const view = useViewLink();
  if (!view) return null;
  const edit = publicOrigin(session) + sandboxPath(session.client.id, session.client.token);
  const frame = `<iframe src="${view.replace("/s/", "/embed/")}" title="kubesandbox" width="100%" height="560"></iframe>`;
  return (
    <>
      <LinkField label="View link" hint="Follows live, and cannot change anything." link={view} />
      {session.info.canEdit && <LinkField label="Edit link" hint="Can do all that you can." link={edit} />}
      <LinkField label="Embed" hint="The live view, for course notes." link={frame} />
      {isLocal(view) && (
        <p class="hint">
          These open on this computer only. For others, start the server with <code>--room</code>.
        </p>
      )}
    </>
  );
}

function Files() {
  const { client } = useSession();
  const save = (of: "scenario" | "manifests") => async () =>
    download(`${of}-${client.id}.yaml`, await client.exported(of));
  const files = [
    ["Scenario", Download, "Replays to this very state.", save("scenario")],
    ["Manifests", Download, "Its objects alone, for kubectl.", save("manifests")],
    ["Image", Image, "The stage as it is now, as a PNG.", () => saveImage(`cluster-${client.id}.png`)],
  ] as const;
  return (
    <div class="saves">
      {files.map(([name, icon, hint, work]) => (
        <>
          <Button icon={icon} onClick={() => void attempt(work)}>
            {name}
          </Button>
          <span class="hint">{hint}</span>
        </>
      ))}
    </div>
  );
}

function PlayedLesson({ lesson }: { lesson: Lesson }) {
  const { value: source } = useLoaded(() => sourceOf(lesson));
  return source ? <LessonShare source={source} /> : null;
}

function Recording({ onStart }: { onStart: () => void }) {
  const start = () => {
    onStart();
    show("record");
  };
  return (
    <div class="buttons">
      <Button icon={Circle} onClick={start}>
        Record a lesson
      </Button>
      <span class="hint">From what was done in this sandbox.</span>
    </div>
  );
}
