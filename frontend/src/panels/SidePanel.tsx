import "./panels.css";
import { AdvicePanel } from "../advice/AdvicePanel";
import { DraftEditor, ObjectEditor } from "../editor/ManifestEditor";
import { ScenarioEditor } from "../editor/ScenarioEditor";
import { ImportPanel } from "../files/ImportPanel";
import { HistoryPanel } from "../history/HistoryPanel";
import { LessonInvitation, LessonPanel } from "../lesson/LessonPanel";
import type { LessonPlayer } from "../lesson/player";
import { WhatIfPanel } from "../questions/WhatIfPanel";
import { panel, refKey, shownObject, toolSubject } from "../router";
import { useSession } from "../session/session";
import { FeedPanel } from "./Feed";
import { ObjectPanel } from "./ObjectPanel";
import { PodPanel } from "./PodPanel";

export function SidePanel({ lesson }: { lesson: LessonPlayer | null }) {
  return (
    <aside class="side">{openTool(lesson, useSession().info.canEdit) ?? <Reading lesson={lesson} />}</aside>
  );
}

/** A tool takes the whole side. */
function openTool(lesson: LessonPlayer | null, canEdit: boolean) {
  const about = toolSubject.value;
  const key = about ? refKey(about) : "";
  switch (panel.value) {
    case "yaml":
      if (!canEdit) return null;
      return about ? <ObjectEditor key={key} object={about} /> : <DraftEditor />;
    case "import":
      return canEdit ? <ImportPanel /> : null;
    case "scenario":
      return lesson && <ScenarioEditor source={lesson.source} />;
    case "advice":
      return <AdvicePanel key={key} about={about} />;
    case "what-if":
      return <WhatIfPanel />;
    case "history":
      return <HistoryPanel />;
    default:
      return null;
  }
}

/** The lesson, above the selected object or else the events. */
function Reading({ lesson }: { lesson: LessonPlayer | null }) {
  const { info } = useSession();
  const object = shownObject.value;
  const Details = object?.kind === "Pod" ? PodPanel : ObjectPanel;
  return (
    <>
      {lesson ? <LessonPanel lesson={lesson} /> : info.lesson && <LessonInvitation slug={info.lesson} />}
      {object ? <Details key={refKey(object)} object={object} /> : <FeedPanel />}
    </>
  );
}
