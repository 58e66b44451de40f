import { Play } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { Lesson } from "../lesson/lesson";
import { sourceOf } from "../lesson/teaching";
import { useLoaded } from "../ui/hooks";
import { PanelHeader } from "../panels/PanelHeader";
import { useSession } from "../session/session";
import { openScenario } from "../start/launch";
import { stored } from "../storage";
import { Button } from "../ui/Button";
import { CodeView } from "./CodeView";
import { useSubmission } from "./submission";

export function ScenarioEditor({ lesson }: { lesson: Lesson }) {
  const { value: source } = useLoaded(() => sourceOf(lesson));
  return source ? <SourceEditor source={source} /> : null;
}

function SourceEditor({ source }: { source: string }) {
  const { client } = useSession();
  const draft = useMemo(() => stored(`scenario-draft:${client.id}`, source), [client]);
  const { submit, busy, alarm, fault } = useSubmission(() => openScenario(draft.value));
  return (
    <section class="panel editor" aria-label="Scenario editor">
      <PanelHeader title="Change the scenario" />
      <CodeView
        label="The scenario's YAML"
        text={draft.value}
        fault={fault}
        editing={{ placeholder: "", onChange: (typed) => (draft.value = typed), onSubmit: submit }}
      />
      {alarm}
      <div class="buttons">
        <Button look="primary" icon={Play} title="Ctrl+Enter" disabled={busy} onClick={submit}>
          Replay in a fresh sandbox
        </Button>
        <span class="hint">This one stays as it is.</span>
      </div>
    </section>
  );
}
