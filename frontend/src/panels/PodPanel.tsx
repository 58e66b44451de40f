import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { WhyButton } from "../advice/WhyButton";
import type { ObjectRef, PodMark } from "../api/types";
import { useNodeRow } from "../fleet/nodeRow";
import { bytes, MiB, plural } from "../format";
import { deletion } from "../forms/actions";
import { LeakButton } from "../forms/LeakButton";
import { ButtonCommands } from "../forms/Spelling";
import { nodeRef } from "../router";
import { usagePace } from "../session/controls";
import { useSession } from "../session/session";
import { Choice } from "../ui/Choice";
import { Countdown } from "../ui/Countdown";
import { useLoaded } from "../ui/hooks";
import { isAlive, isTroubled, podKey, QosTag, StateBadge } from "../ui/Pod";
import { InNamespace, ObjectLink } from "./ObjectLink";
import { EventsTab, NotLoaded, YamlTab } from "./ObjectTabs";
import { OneClick } from "./OneClick";
import { PanelHeader } from "./PanelHeader";
import { UsageTab } from "./UsageTab";
import { Evidence, Verdict } from "./Why";

const TABS = ["Why", "Usage", "Events", "YAML"].map((name) => [name, name] as const);
const GONE_TABS = ["Events", "Usage"].map((name) => [name, name] as const);
const PACES = [
  [0, "At once"],
  [60, "Over 1 min"],
  [600, "Over 10 min"],
] as const;

export function PodPanel({ object }: { object: ObjectRef }) {
  const session = useSession();
  const { client, revision, info, pods, picture } = session;
  const [tab, setTab] = useState("Why");
  const drawn = pods.value.find((pod) => podKey(pod) === podKey(object));
  // With every pod in the picture, one that is missing from it is gone, and there is no need to ask.
  const missing = !drawn && pods.value.length >= (picture.value?.totals.pods ?? 0);
  const { value, error } = useLoaded(
    async () => (missing ? undefined : client.explain(object)),
    revision.value,
  );
  if (picture.value && (missing || value === null)) return <GonePod object={object} />;
  const pod = drawn ?? value?.pod;
  const remove = { icon: Trash2, label: "Delete pod", action: deletion(object) };
  return (
    <section class="panel" aria-label={`Pod ${object.name} in detail`}>
      <PanelHeader title={object.name}>{pod && <PodFacts pod={pod} />}</PanelHeader>
      <div class="buttons tools">
        {pod && isTroubled(pod) && <WhyButton about={object} />}
        {info.canEdit && pod && value && (
          <LeakButton
            name={pod.name}
            pods={[pod]}
            containers={value.containers.toSorted((a, b) => b.usage - a.usage)}
          />
        )}
        {info.canEdit && <OneClick {...remove} />}
      </div>
      {info.canEdit && <ButtonCommands buttons={[remove]} />}
      <Choice label="Show" options={TABS} value={tab} onChoose={setTab} />
      {tab === "Why" &&
        (value && pod ? (
          <>
            <Verdict explanation={value} />
            {info.canEdit && isAlive(pod) && <UsageSlider pod={pod} />}
            <Evidence explanation={value} />
          </>
        ) : (
          <NotLoaded error={error} />
        ))}
      {tab === "Usage" && <UsageTab object={object} />}
      {tab === "Events" && <EventsTab object={object} />}
      {tab === "YAML" && <YamlTab object={object} />}
    </section>
  );
}

function GonePod({ object }: { object: ObjectRef }) {
  const [tab, setTab] = useState("Events");
  return (
    <section class="panel" aria-label={`Pod ${object.name} in detail`}>
      <PanelHeader title={object.name}>
        <span class="hint">There is no such pod now. This is what happened to it.</span>
      </PanelHeader>
      <Choice label="Show" options={GONE_TABS} value={tab} onChoose={setTab} />
      {tab === "Events" ? <EventsTab object={object} verbatim={false} /> : <UsageTab object={object} />}
    </section>
  );
}

function PodFacts({ pod }: { pod: PodMark }) {
  const [kind, owner] = pod.workload.split("/");
  const facts = [
    pod.node && (pod.scheduler ? `placed by ${pod.scheduler}` : "placed with no scheduler"),
    `priority ${pod.priority}`,
    pod.restarts > 0 && plural(pod.restarts, "restart"),
  ];
  return (
    <>
      <StateBadge state={pod.state} />
      <span>
        <QosTag qos={pod.qos} /> {pod.qos}
      </span>
      <span class="hint">
        {kind && owner && (
          <>
            of <ObjectLink object={{ kind, namespace: pod.namespace, name: owner }} />{" "}
          </>
        )}
        <InNamespace name={pod.namespace} />
        {pod.node && (
          <>
            {" "}
            on <ObjectLink object={nodeRef(pod.node)} />
          </>
        )}
        {facts.map((fact) => fact && ` · ${fact}`)}
      </span>
      {pod.restartAt !== null && (
        <span>
          restarts in <Countdown to={pod.restartAt} />
        </span>
      )}
    </>
  );
}

function UsageSlider({ pod }: { pod: PodMark }) {
  const { controls, clock, playback } = useSession();
  const [held, setHeld] = useState<{ pod: PodMark; amount: number } | null>(null);
  const capacity = useNodeRow(pod.node)?.capacity ?? 0;
  const goal = pod.usage.at(-1)?.[1] ?? 0;
  // The thumb stays where it was put until the server's answer brings a new mark.
  const wanted = held?.pod === pod ? held.amount : goal;
  const usage = clock.read(pod.usage);
  return (
    <div class="usage">
      <p>
        {pod.assumed ? "Assumed to use" : "Uses"} <b>{bytes(usage)}</b>
        {Math.abs(wanted - usage) >= MiB && <> → {bytes(wanted)}</>}
        {clock.moves(pod.usage) && !playback.value.playing && <span class="hint"> as the clock runs</span>}
      </p>
      <input
        type="range"
        aria-label="Memory in use"
        aria-valuetext={bytes(wanted)}
        min={0}
        max={capacity}
        step={Math.max(MiB, 2 ** Math.floor(Math.log2(capacity / 128)))}
        value={wanted}
        onInput={({ currentTarget }) => setHeld({ pod, amount: currentTarget.valueAsNumber })}
        onChange={({ currentTarget }) => void controls.setUsage(pod, currentTarget.valueAsNumber)}
      />
      <Choice
        label="Pace of the change"
        options={PACES}
        value={usagePace.value}
        onChoose={(pace) => (usagePace.value = pace)}
      />
    </div>
  );
}
