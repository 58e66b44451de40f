import "./classroom.css";
import { GitFork } from "lucide-preact";
import type { Lesson } from "../lesson/lesson";
import { sandboxPath } from "../router";
import { useSession } from "../session/session";
import { openOwnCopy } from "../start/launch";
import { recall, recents, rootOf } from "../start/recent";
import { Button, Link } from "../ui/Button";
import { attempt } from "../ui/Notices";
import { studentName, takeSeat } from "./student";

/** What a student has in place of the lesson's button. */
export function Seat({ lesson }: { lesson: Lesson }) {
  const { session } = lesson;
  const copy = recents().find(({ root }) => root === session.client.id);
  return (
    <div class="seat">
      <input
        aria-label="Your name"
        placeholder="Your name"
        maxLength={40}
        value={studentName.value}
        onInput={({ currentTarget }) => (studentName.value = currentTarget.value)}
        onChange={() => void attempt(() => takeSeat(session.client))}
      />
      <Button
        look={lesson.challenge && !copy ? "primary" : "plain"}
        icon={GitFork}
        onClick={() => void attempt(() => openOwnCopy(session))}
      >
        {copy ? "Make a new copy" : "Try it in my own copy"}
      </Button>
      {copy && (
        <Link class="button plain" href={sandboxPath(copy.id, copy.token)}>
          Back to my copy
        </Link>
      )}
    </div>
  );
}

export function BackToClass() {
  const source = recall(rootOf(useSession().client.id));
  if (!source || source.canEdit) return null;
  return (
    <Link class="hint back-to-class" href={sandboxPath(source.id, source.token)}>
      Back to the class
    </Link>
  );
}
