import { signal, type Signal } from "@preact/signals";
import { Check, Play } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { WhyButton } from "../advice/WhyButton";
import type { ObjectRef, Result } from "../api/types";
import { plural } from "../format";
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
import { Results } from "./Results";
import { useSubmission } from "./submission";

/** Admission said no, which advice can explain. Other refusals name the faulty field themselves. */
const isForbidden = (result: Result) => result.code === 403;

const SCENARIO_KIND = /(^|[{,]\s*)["']?kind["']?\s*:\s*["']?Scenario\b/m;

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
  if (draft) return <ManifestEditor title={title} draft={draft} />;
  return (
    <section class="panel">
      <PanelHeader title={title} />
      <NotLoaded error={error} />
    </section>
  );
}

function ManifestEditor({ title, draft }: { title: string; draft: Signal<string> }) {
  const { client, controls, waitsForPlay, nodes } = useSession();
  const [results, setResults] = useState<Result[] | null>(null);
  const [examples, setExamples] = useState(0);
  const text = draft.value;
  const isScenario = text.includes("kubesandbox/v1") && SCENARIO_KIND.test(text);
  const { submit, busy, alarm, fault } = useSubmission(async () => {
    setResults(null);
    if (isScenario) await openScenario(draft.value);
    else setResults(await client.act({ apply: draft.value }));
  });
  const refused = results?.filter(isRefusal).length ?? 0;
  const playIsNext = results !== null && waitsForPlay.value;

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
        editing={{
          placeholder: nodes.peek().length
            ? "Paste manifests here, as you would give them to kubectl apply, or a Scenario."
            : "Paste manifests here, Nodes among them, or a Scenario.",
          onChange: (typed) => (draft.value = typed),
          onSubmit: submit,
        }}
      />
      {alarm}
      {results && (
        <div class="applied" role="status">
          <div class="buttons spread">
            <b>
              {plural(results.length - refused, "object")} applied{refused > 0 && `, ${refused} refused`}
            </b>
            {results.some(isForbidden) && <WhyButton />}
          </div>
          <Results results={results} />
        </div>
      )}
      <div class="buttons">
        <Button
          look={playIsNext ? "plain" : "primary"}
          icon={Check}
          title="Ctrl+Enter"
          disabled={busy || !text.trim()}
          onClick={submit}
        >
          {isScenario ? "Play it in a fresh sandbox" : "Apply"}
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
