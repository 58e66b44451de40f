import { useEffect, useMemo, useState } from "preact/hooks";
import { server } from "../api/client";
import type { Scenario } from "../api/types";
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
  return teaching;
}

/** As it was written, comments and all, in the browser that opened it. The server keeps only what it means. */
export const sourceOf = async ({ session, scenario }: Lesson) =>
  (load(`source:${session.client.id}`) as string | null) ?? server.toYaml(scenario);
