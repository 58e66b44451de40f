import "./start.css";
import { ArrowRight, Check, ClipboardPaste, FolderInput, Play, Server, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { server } from "../api/client";
import { messageOf } from "../api/http";
import { DropTarget } from "../files/DropTarget";
import { sandboxPath } from "../router";
import { Brand, ThemeButton } from "../ui/Brand";
import { Button, IconButton, Link } from "../ui/Button";
import { useLoaded, useTitle } from "../ui/hooks";
import { attempt } from "../ui/Notices";
import { Alarm, Loading, Ticked } from "../ui/Text";
import { dateAndTime } from "../format";
import { Diagram } from "./Diagram";
import { solvedLessons } from "./solved";
import { openEmptyCluster, openEviction, openFiles, openForPasting, openLesson, READY_MADE } from "./launch";
import { forget, recents } from "./recent";

const RECENT_SHOWN = 3;

export function StartPage() {
  useTitle();
  const [opening, setOpening] = useState(false);
  const [tries, setTries] = useState(0);
  const lessons = useLoaded(server.lessons, tries);
  const opens = (open: () => Promise<unknown>) => ({
    disabled: opening,
    onClick: () => {
      setOpening(true);
      void attempt(open).then(() => setOpening(false));
    },
  });
  return (
    <div class="start">
      <header>
        <Brand />
        <a href="/api/v1/docs/">API</a>
        <ThemeButton />
      </header>
      <main>
        <section class="hero">
          <div>
            <h1>Watch Kubernetes make up its mind.</h1>
            <p>
              A simulated cluster that refuses, schedules and evicts pods by the rules of Kubernetes 1.34, and
              tells you why.
            </p>
            <div class="ways-in">
              <Button look="primary" icon={Play} {...opens(openEviction)}>
                Watch an eviction
              </Button>
              <Button icon={ClipboardPaste} {...opens(openForPasting)}>
                Paste your YAML
              </Button>
              <Button icon={FolderInput} {...opens(() => openEmptyCluster("import"))}>
                Import a cluster
              </Button>
              <Button icon={Server} {...opens(openEmptyCluster)}>
                Start an empty cluster
              </Button>
            </div>
            <p class="hint">
              Pasted YAML lands on three ready-made nodes, each with {READY_MADE.cpus} CPUs and{" "}
              {READY_MADE.gib} GiB.
            </p>
          </div>
          <Diagram />
        </section>
        <RecentSandboxes />
        <section>
          <h2>Or take a lesson: predict, watch, then fix it yourself</h2>
          {lessons.error !== undefined ? (
            <Alarm>
              <p>The lessons did not load. {messageOf(lessons.error)}</p>
              <Button onClick={() => setTries(tries + 1)}>Try again</Button>
            </Alarm>
          ) : (
            !lessons.value && <Loading>Loading the lessons</Loading>
          )}
          <ol class="puzzles">
            {lessons.value?.map(({ slug, title, summary }, index) => (
              <li key={slug}>
                <button {...opens(() => openLesson(slug))}>
                  <span class="puzzle-number">
                    {solvedLessons.value.includes(slug) ? <Check aria-label="Solved" /> : index + 1}
                  </span>
                  <strong>{title}</strong>
                  <span class="puzzle-summary">
                    <Ticked text={summary} />
                  </span>
                  <ArrowRight />
                </button>
              </li>
            ))}
          </ol>
        </section>
      </main>
      <DropTarget onFiles={(files) => void attempt(() => openFiles(files))} />
    </div>
  );
}

function RecentSandboxes() {
  const [list, setList] = useState(recents);
  const [showsAll, setShowsAll] = useState(false);
  if (!list.length) return null;
  return (
    <section>
      <h2>Recent sandboxes</h2>
      <ul class="recent">
        {list.slice(0, showsAll ? undefined : RECENT_SHOWN).map(({ id, token, title, canEdit, openedAt }) => (
          <li key={id}>
            <Link href={sandboxPath(id, token)}>
              <strong class="clip">{title}</strong>
              <span class="hint">
                {dateAndTime(openedAt)}
                {!canEdit && " · view only"}
              </span>
            </Link>
            <IconButton
              icon={X}
              label={`Remove ${title} from this list`}
              onClick={() => {
                forget(id);
                setList(recents());
              }}
            />
          </li>
        ))}
      </ul>
      {!showsAll && list.length > RECENT_SHOWN && (
        <Button look="quiet" onClick={() => setShowsAll(true)}>
          Show all {list.length}
        </Button>
      )}
    </section>
  );
}
