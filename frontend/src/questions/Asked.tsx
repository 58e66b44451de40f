import { CircleCheck, OctagonX } from "lucide-preact";
import { ApplyButton } from "../advice/ApplyButton";
import { FixCard } from "../advice/FixCard";
import { useSearch } from "../advice/inquiry";
import { SearchStatus } from "../advice/SearchStatus";
import { Tables } from "../advice/Tables";
import type { Answer, Question } from "../api/types";
import { useSession } from "../session/session";
import { Listing } from "../ui/Listing";
import { Ticked } from "../ui/Text";

/** Asks the question, and anew whenever it becomes another. */
export function Asked({ question }: { question: Question }) {
  return <Search key={JSON.stringify(question)} question={question} />;
}

function Search({ question }: { question: Question }) {
  const { client } = useSession();
  const search = useSearch(() => client.ask(question));
  const { answer, revision } = search.found ?? {};
  return (
    <>
      <SearchStatus search={search} />
      {answer && (
        <div class="findings" data-stale={search.stale}>
          <Told answer={answer} triedOn={revision ?? 0} />
        </div>
      )}
    </>
  );
}

function Told({ answer, triedOn }: { answer: Answer; triedOn: number }) {
  const { verdict, holds, evidence, yaml, fix } = answer;
  return (
    <>
      <p class="verdict" role="status">
        {holds === true && <CircleCheck class="good" />}
        {holds === false && <OctagonX class="bad" />} <Ticked text={verdict} />
      </p>
      {fix && <FixCard fix={fix} triedOn={triedOn} best />}
      <Tables tables={evidence} />
      {yaml && <Listing title="Proposed YAML" text={yaml} />}
      {yaml && !fix && <ApplyYaml yaml={yaml} triedOn={triedOn} />}
    </>
  );
}

function ApplyYaml({ yaml, triedOn }: { yaml: string; triedOn: number }) {
  if (!useSession().info.canEdit) return null;
  return (
    <div class="buttons">
      <ApplyButton fix={{ title: "The proposed YAML", actions: [{ apply: yaml }] }} triedOn={triedOn} best />
    </div>
  );
}
