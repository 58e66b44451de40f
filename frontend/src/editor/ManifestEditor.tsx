import { Check, Play } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { Result } from "../api/types";
import { plural } from "../format";
import { PanelHeader } from "../panels/PanelHeader";
import { show } from "../router";
import { useSession } from "../session/session";
import { openScenario } from "../start/launch";
import { stored } from "../storage";
import { Button } from "../ui/Button";
import { isRefusal } from "../ui/Notices";
import { CodeView } from "./CodeView";
import example from "./example.yaml?raw";
import { Results } from "./Results";
import { useSubmission } from "./submission";

const SCENARIO_KIND = /(^|[{,]\s*)["']?kind["']?\s*:\s*["']?Scenario\b/m;

const draftOf = (sandbox: string) => stored(`draft:${sandbox}`, "");

/** Puts an object ahead of what the editor holds, which stays. */
export function addToDraft(sandbox: string, text: string) {
  const draft = draftOf(sandbox);
  draft.value = draft.value.trim() ? `${text}---\n${draft.value}` : text;
}

export function ManifestEditor() {
  const { client, controls, waitsForPlay, nodes } = useSession();
  const draft = useMemo(() => draftOf(client.id), [client]);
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
      <PanelHeader title="YAML" />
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
          <b>
            {plural(results.length - refused, "object")} applied{refused > 0 && `, ${refused} refused`}
          </b>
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
