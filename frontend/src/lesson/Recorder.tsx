import "./recorder.css";
import { Play, Share2 } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { server } from "../api/client";
import { messageOf } from "../api/http";
import type { Draft } from "../api/types";
import { PanelHeader } from "../panels/PanelHeader";
import { useSession } from "../session/session";
import { LessonShare } from "../share/LessonShare";
import { openScenario } from "../start/launch";
import { stored } from "../storage";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useLoaded } from "../ui/hooks";
import { attempt } from "../ui/Notices";
import { Alarm, Loading, Ticked } from "../ui/Text";
import { recount } from "./chapters";
import { NO_NOTES, noteOn, scenarioFrom, solutionStart, type Note, type Notes } from "./recording";

/** Turns what was done in a sandbox into a lesson: the teacher adds only the words. */
export function Recorder() {
  const { client, acted } = useSession();
  const { value: draft, error } = useLoaded(() => client.draftLesson(), acted.value);
  return (
    <section class="panel wide recorder" aria-label="Record a lesson">
      <PanelHeader title="Record a lesson" />
      {error !== undefined && <Alarm>{messageOf(error)}</Alarm>}
      {!draft && error === undefined && <Loading>Reading the history</Loading>}
      {draft && !draft.parts[0]?.length && (
        <p class="hint">Build something first. What you do here becomes its steps.</p>
      )}
      {!!draft?.parts[0]?.length && <Writing draft={draft} />}
    </section>
  );
}

function Writing({ draft }: { draft: Draft }) {
  const { client } = useSession();
  const kept = useMemo(() => stored(`notes:${client.id}`, NO_NOTES), [client]);
  const [shared, setShared] = useState<string | null>(null);
  const notes = kept.value;
  const write = (changes: Partial<Notes>) => (kept.value = { ...kept.value, ...changes });
  const end = solutionStart(draft, notes);
  const withSource = (use: (source: string) => unknown) => () =>
    void attempt(async () => {
      const source = await server.toYaml(scenarioFrom(draft, notes));
      await server.readScenario(source);
      await use(source);
    });
  return (
    <>
      <Field label="Lesson title" value={notes.title} onWrite={(title) => write({ title })} />
      <ol>
        {draft.parts.map((steps, index) => {
          const note = noteOn(notes, index);
          const edit = (changes: Partial<Note>) =>
            write({ parts: { ...notes.parts, [index]: { ...note, ...changes } } });
          return (
            <li data-role={index < end ? note.role : "solution"}>
              <p class="hint">
                <Ticked text={recount(steps)} />
              </p>
              {index > 0 && index <= end && (
                <select
                  aria-label={`Part ${index + 1}`}
                  value={note.role}
                  onChange={({ currentTarget }) => edit({ role: currentTarget.value as Note["role"] })}
                >
                  <option value="continues">Continues the chapter</option>
                  <option value="chapter">Starts a chapter</option>
                  <option value="solution">From here on, it solves the challenge</option>
                </select>
              )}
              {index < end && note.role === "chapter" && <ChapterFields note={note} edit={edit} />}
            </li>
          );
        })}
      </ol>
      {end < draft.parts.length && <ChallengeFields draft={draft} notes={notes} write={write} />}
      <div class="buttons">
        <Button look="primary" icon={Play} onClick={withSource((source) => openScenario(source))}>
          Try the lesson
        </Button>
        <Button icon={Share2} onClick={withSource(setShared)}>
          Get its link or file
        </Button>
      </div>
      {shared && (
        <Dialog title="Share the lesson" onClose={() => setShared(null)}>
          <LessonShare source={shared} />
        </Dialog>
      )}
    </>
  );
}

function ChapterFields({ note, edit }: { note: Note; edit: (changes: Partial<Note>) => void }) {
  const field = (name: Exclude<keyof Note, "role">) => ({
    value: note[name],
    onWrite: (text: string) => edit({ [name]: text }),
  });
  return (
    <>
      <Field label="Chapter title" {...field("title")} />
      <Field label="Before it plays" rows={2} {...field("text")} />
      <Field label="A question to predict (optional)" {...field("question")} />
      {note.question && (
        <Field label="Choices, one on a line, with * before the right one" rows={3} {...field("choices")} />
      )}
      <Field label="What happened, and why" rows={2} {...field("outcome")} />
    </>
  );
}

function ChallengeFields(props: { draft: Draft; notes: Notes; write: (changes: Partial<Notes>) => void }) {
  const { draft, notes, write } = props;
  const flip = (goal: string) => [...new Set(notes.dropped).symmetricDifference(new Set([goal]))];
  return (
    <>
      <Field
        label="The challenge"
        rows={2}
        value={notes.challenge}
        onWrite={(challenge) => write({ challenge })}
      />
      <fieldset>
        <legend>It is solved when</legend>
        {draft.goals
          .map(({ text }) => text as string)
          .map((goal) => (
            <label>
              <input
                type="checkbox"
                checked={!notes.dropped.includes(goal)}
                onChange={() => write({ dropped: flip(goal) })}
              />{" "}
              <Ticked text={goal} />
            </label>
          ))}
      </fieldset>
      <Field
        label="Hints, one on a line"
        rows={2}
        value={notes.hints}
        onWrite={(hints) => write({ hints })}
      />
    </>
  );
}

function Field(props: { label: string; rows?: number; value: string; onWrite: (text: string) => void }) {
  const { label, rows, value, onWrite } = props;
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }) => onWrite(currentTarget.value);
  return (
    <label class="written">
      {label}
      {rows ? (
        <textarea rows={rows} value={value} onInput={onInput} />
      ) : (
        <input value={value} onInput={onInput} />
      )}
    </label>
  );
}
