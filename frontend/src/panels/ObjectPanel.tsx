import { useState } from "preact/hooks";
import type { ObjectRef, Story } from "../api/types";
import { useNodeRow } from "../fleet/nodeRow";
import { useSession } from "../session/session";
import { Chips } from "../ui/Chips";
import { Choice } from "../ui/Choice";
import { useLoaded } from "../ui/hooks";
import { StateBadge } from "../ui/Pod";
import { Showing, Ticked } from "../ui/Text";
import { NodeSummary } from "./NodeSummary";
import { InNamespace } from "./ObjectLink";
import { EventsTab, NotLoaded, YamlTab } from "./ObjectTabs";
import { PanelHeader } from "./PanelHeader";
import { NodeTools, ObjectTools } from "./Tools";
import { UsageTab } from "./UsageTab";

const PODS_AT_FIRST = 8;

export function ObjectPanel({ object }: { object: ObjectRef }) {
  const { client, info, revision } = useSession();
  const node = useNodeRow(object.kind === "Node" ? object.name : null);
  const hasPods = info.kindsWithPods.includes(object.kind);
  const tabs = hasPods ? ["Story", "Usage", "Events", "YAML"] : ["YAML", "Events"];
  const [tab, setTab] = useState(tabs[0]);
  const { value: story, error } = useLoaded(
    async () => (hasPods ? client.story(object) : undefined),
    revision.value,
  );
  return (
    <section class="panel" aria-label={`${object.kind} ${object.name} in detail`}>
      <PanelHeader title={object.name}>
        <span class="hint">
          {object.kind} {object.namespace && <InNamespace name={object.namespace} />}
        </span>
      </PanelHeader>
      {info.canEdit &&
        (!hasPods || story?.exists) &&
        (node && story ? (
          <NodeTools node={node} story={story} />
        ) : (
          <ObjectTools object={object} story={story} />
        ))}
      <Choice
        label="Show"
        options={tabs.map((name) => [name, name] as const)}
        value={tab}
        onChoose={setTab}
      />
      {tab === "Story" && (story ? <Told story={story} /> : <NotLoaded error={error} />)}
      {tab === "Story" && node && <NodeSummary node={node} />}
      {tab === "Usage" && <UsageTab object={object} />}
      {tab === "Events" && <EventsTab object={object} verbatim={!hasPods} />}
      {tab === "YAML" && <YamlTab object={object} />}
    </section>
  );
}

function Told({ story: { exists, sentences, pods, podCount } }: { story: Story }) {
  if (!exists) return <p>It does not exist now.</p>;
  return (
    <>
      {sentences.map((sentence, index) => (
        <p class={index ? undefined : "verdict"}>
          <Ticked text={sentence} />
        </p>
      ))}
      <Chips
        pods={pods}
        atFirst={PODS_AT_FIRST}
        detail={({ state }) => state !== "running" && <StateBadge state={state} />}
      >
        <Showing shown={pods.length} total={podCount} />
      </Chips>
    </>
  );
}
