import { signal, type Signal } from "@preact/signals";
import { Check, Play } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { server } from "../api/client";
import type { Loaded, ObjectRef } from "../api/types";
import { isScenario, loadText } from "../files/loading";
import { LoadReport } from "../files/LoadReport";
import { NotLoaded } from "../panels/ObjectTabs";
import { PanelHeader } from "../panels/PanelHeader";
import { show } from "../router";
import { useSession } from "../session/session";
import { openScenario } from "../start/launch";
import { stored } from "../storage";
import { Button } from "../ui/Button";
import { useLoaded } from "../ui/hooks";
import { isRefusal } from "../ui/Notices";
import { CodeView } from "./CodeView";
import example from "./example.yaml?raw";
import { useSubmission } from "./submission";

/** Whatever the user writes or pastes, which is remembered. */
export function DraftEditor() {
  const { client } = useSession();
  const draft = useMemo(() => stored(`draft:${client.id}`, ""), [client]);
  return <ManifestEditor title="YAML" draft={draft} />;
}

/** One object as it stands, which leaves the draft alone. */
export function ObjectEditor({ object }: { object: ObjectRef }) {
  const { client } = useSession();
  const { value: draft, error } = useLoaded(async () => signal(await client.yaml(object)));
  const title = `Edit ${object.kind} ${object.name}`;
  if (draft) return <ManifestEditor title={title} draft={draft} ofOneObject />;
  return (
    <section class="panel">
      <PanelHeader title={title} />
      <NotLoaded error={error} />
    </section>
  );
}

function ManifestEditor({
  title,
  draft,
  ofOneObject,
}: {
  title: string;
  draft: Signal<string>;
  ofOneObject?: boolean;
}) {
  const { client, controls, waitsForPlay, nodes } = useSession();
  const [loaded, setLoaded] = useState<Loaded | null>(null);
  const [examples, setExamples] = useState(0);
  const text = draft.value;
  const send = async (createNamespaces = false) => {
    setLoaded(null);
    if (isScenario(draft.value)) await openScenario(draft.value);
    else if (!ofOneObject) setLoaded(await loadText(client, draft.value, { createNamespaces }));
    // With its UID and status, it would be taken for an export.
    else
      setLoaded({
        results: await client.act({ apply: draft.value }),
        imports: [],
        notices: [],
        missingNamespaces: [],
      });
  };
  const { submit, submitWith, busy, alarm, fault } = useSubmission(send);
  const refused = loaded?.results.some(isRefusal);
  const playIsNext = loaded !== null && waitsForPlay.value;

  const insertExample = () => {
    draft.value = example;
    setExamples(examples + 1);
  };
  const play = () => {
    controls.play();
    if (!refused) show(null);
  };
  return (
    <section class="panel editor" aria-label="YAML editor">
      <PanelHeader title={title} />
      <CodeView
        key={examples}
        label="YAML to apply"
        text={text}
        fault={fault}
        check={(typed) => client.check(typed)}
        editing={{
          placeholder: nodes.peek().length
            ? "Paste manifests here, as you would give them to kubectl apply, or a Scenario."
            : "Paste manifests here, Nodes among them, or a Scenario.",
          onChange: (typed) => (draft.value = typed),
          onSubmit: submit,
          vocabulary: server.vocabulary,
        }}
      />
      {alarm}
      {loaded && <LoadReport loaded={loaded} onCreateNamespaces={() => submitWith(() => send(true))} />}
      <div class="buttons">
        <Button
          look={playIsNext ? "plain" : "primary"}
          icon={Check}
          title="Ctrl+Enter"
          disabled={busy || !text.trim()}
          onClick={submit}
        >
          {isScenario(text) ? "Play it in a fresh sandbox" : "Apply"}
        </Button>
        {!text.trim() && (
          <Button look="quiet" onClick={insertExample}>
            Use an example
          </Button>
        )}
        {playIsNext && (
          <>
            <Button look="primary" icon={Play} data-beckons onClick={play}>
              Now play
            </Button>
            <span class="hint">Nothing reacts while the clock is paused.</span>
          </>
        )}
      </div>
    </section>
  );
}
