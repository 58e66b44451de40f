import { Download } from "lucide-preact";
import { download } from "../files/download";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { useLoaded } from "../ui/hooks";
import { LinkField } from "./LinkField";
import { publicOrigin } from "./links";
import { pack } from "./packing";

/** Longer links are cut by mail and chat programs. */
const LONGEST_LINK = 16_000;

export function LessonShare({ source }: { source: string }) {
  const origin = publicOrigin(useSession());
  const { value: packed } = useLoaded(() => pack(source));
  return (
    <>
      {packed && packed.length < LONGEST_LINK && (
        <LinkField
          label="Lesson link"
          hint="Starts it afresh for whoever opens it."
          link={`${origin}/#scenario=${packed}`}
        />
      )}
      <div class="buttons">
        <Button icon={Download} onClick={() => download("lesson.yaml", new Blob([source]))}>
          Lesson file
        </Button>
        <span class="hint">Drop it on any kubesandbox page to play it.</span>
      </div>
    </>
  );
}
