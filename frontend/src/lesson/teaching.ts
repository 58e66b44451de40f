import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { server } from "../api/client";
import type { Scenario } from "../api/types";
import { show, shownObject } from "../router";
import type { Session } from "../session/session";
import { load } from "../storage";
import { attempt } from "../ui/Notices";
import { Lesson } from "./lesson";
import { LessonPlayer } from "./player";

export interface Teaching {
  lesson: Lesson;
  /** Those who only watch have none. */
  player: LessonPlayer | null;
}

export function useTeaching(session: Session): Teaching | null {
  const [scenario, setScenario] = useState<Scenario | null>(null);
  const hasLesson = !!session.classroom.value?.place;
  useEffect(() => {
    if (hasLesson) void attempt(async () => setScenario(await session.client.lesson()));
  }, [session, hasLesson]);
  const teaching = useMemo(() => {
    const lesson = scenario && new Lesson(session, scenario);
    return lesson && { lesson, player: session.info.canEdit ? new LessonPlayer(lesson) : null };
  }, [scenario]);
  useEffect(() => teaching?.player?.attach(), [teaching]);
  // On a phone a pod's panel takes the lesson's place, and would hide the next question.
  const chapter = teaching?.lesson.place.value.chapter;
  const chapterSeen = useRef(chapter);
  useEffect(() => {
    if (chapterSeen.current !== undefined && shownObject.peek()) show(null, { replace: true });
    chapterSeen.current = chapter;
  }, [chapter]);
  return teaching;
}

/** As it was written, comments and all, in the browser that opened it. The server keeps only what it means. */
export const sourceOf = async ({ session, scenario }: Lesson) =>
  (load(`source:${session.client.id}`) as string | null) ?? server.toYaml(scenario);
