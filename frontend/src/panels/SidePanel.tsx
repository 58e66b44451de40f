import "./panels.css";
import { ManifestEditor } from "../editor/ManifestEditor";
import { ScenarioEditor } from "../editor/ScenarioEditor";
import { LessonInvitation, LessonPanel } from "../lesson/LessonPanel";
import type { LessonPlayer } from "../lesson/player";
import { panel, refKey, shownObject } from "../router";
import { useSession } from "../session/session";
import { FeedPanel } from "./Feed";
import { ObjectPanel } from "./ObjectPanel";
import { PodPanel } from "./PodPanel";

export function SidePanel({ lesson }: { lesson: LessonPlayer | null }) {
  const { info } = useSession();
  const object = shownObject.value;
  const Details = object?.kind === "Pod" ? PodPanel : ObjectPanel;
  return (
    <aside class="side">
      {panel.value === "yaml" && info.canEdit ? (
        <ManifestEditor />
      ) : panel.value === "scenario" && lesson ? (
        <ScenarioEditor source={lesson.source} />
      ) : (
        <>
          {lesson ? <LessonPanel lesson={lesson} /> : info.lesson && <LessonInvitation slug={info.lesson} />}
          {object ? <Details key={refKey(object)} object={object} /> : <FeedPanel />}
        </>
      )}
    </aside>
  );
}
