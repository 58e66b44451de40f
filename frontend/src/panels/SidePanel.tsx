import "./panels.css";
import { AdvicePanel } from "../advice/AdvicePanel";
import { DraftEditor, ObjectEditor } from "../editor/ManifestEditor";
import { ScenarioEditor } from "../editor/ScenarioEditor";
import { ImportPanel } from "../files/ImportPanel";
import { HistoryPanel } from "../history/HistoryPanel";
import { ClassPanel } from "../classroom/Class";
import { Presenter } from "../classroom/Presenter";
import { LessonPanel } from "../lesson/LessonPanel";
import { Recorder } from "../lesson/Recorder";
import type { Teaching } from "../lesson/teaching";
import { WhatIfPanel } from "../questions/WhatIfPanel";
import { isEmbedded, panel, presenting, refKey, shownObject, toolSubject } from "../router";
import { useSession } from "../session/session";
import { FeedPanel } from "./Feed";
import { ObjectPanel } from "./ObjectPanel";
import { PodPanel } from "./PodPanel";

export function SidePanel({ teaching }: { teaching: Teaching | null }) {
  const { canEdit } = useSession().info;
  if (isEmbedded && !panel.value) return null;
  return <aside class="side">{openTool(teaching, canEdit) ?? <Reading teaching={teaching} />}</aside>;
}

/** A tool takes the whole side. */
function openTool(teaching: Teaching | null, canEdit: boolean) {
  const about = toolSubject.value;
  const key = about ? refKey(about) : "";
  switch (panel.value) {
    case "yaml":
      if (!canEdit) return null;
      return about ? <ObjectEditor key={key} object={about} /> : <DraftEditor />;
    case "import":
      return canEdit ? <ImportPanel /> : null;
    case "scenario":
      return teaching && <ScenarioEditor lesson={teaching.lesson} />;
    case "class":
      return canEdit ? <ClassPanel /> : null;
    case "record":
      return <Recorder />;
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
function Reading({ teaching }: { teaching: Teaching | null }) {
  const { info, glimpse } = useSession();
  const presents = info.canEdit && presenting.value;
  // An object's panel tells of the present and acts on it, so it has no place beside the past.
  const object = glimpse.value?.kind === "The past" ? null : shownObject.value;
  const Details = object?.kind === "Pod" ? PodPanel : ObjectPanel;
  return (
    <>
      {presents ? (
        <Presenter teaching={teaching} />
      ) : (
        teaching && !isEmbedded && <LessonPanel {...teaching} />
      )}
      {object ? <Details key={refKey(object)} object={object} /> : !presents && <FeedPanel />}
    </>
  );
}
