import { OctagonX, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { WhyButton } from "../advice/WhyButton";
import type { ObjectRef, QuotaItem, QuotaMeter, WorkloadRow } from "../api/types";
import { percent, stopwatch } from "../format";
import { isShown, podRef, refKey, show } from "../router";
import { useSession } from "../session/session";
import { Countdown } from "../ui/Countdown";
import { PodName } from "../ui/Pod";
import { Ticked } from "../ui/Text";
import { Board } from "./Board";
import { ObjectButton } from "./ObjectButton";
import { QueueSwitch, QuotaQueue } from "./QuotaQueue";

const REFUSAL_LINGERS_MS = 120_000;

export function Quotas(props: { quotas: QuotaMeter[]; total: number; workloads: WorkloadRow[] }) {
  return (
    <Board title="Quotas" class="quotas" shown={props.quotas.length} total={props.total}>
      {props.quotas.map((quota) => {
        const { namespace, name, items } = quota;
        const blocked = props.workloads.filter(
          (row) => row.namespace === namespace && row.blocked?.quota === name,
        );
        return (
          <article key={`${namespace}/${name}`} class="quota" aria-label={`Quota ${name}`}>
            <header class="buttons spread">
              <h3>
                <ObjectButton object={{ kind: "ResourceQuota", namespace, name }}>{name}</ObjectButton>
                <span class="hint">in namespace {namespace}</span>
              </h3>
              <QueueSwitch quota={quota} />
            </header>
            {items.map((item) => (
              <Meter key={item.resource} item={item} namespace={namespace} />
            ))}
            <QuotaQueue quota={quota} />
            {blocked.map((workload) => (
              <BlockedWorkload key={workload.kind + workload.name} workload={workload} />
            ))}
            {!blocked.length && <RefusedRequest quota={quota} />}
          </article>
        );
      })}
    </Board>
  );
}

function Meter({ item, namespace }: { item: QuotaItem; namespace: string }) {
  const span = Math.max(item.hard, item.used);
  const full = item.used >= item.hard;
  return (
    <div class="meter">
      <code class="clip" title={item.resource}>
        {item.resource}
      </code>
      <div class="lane">
        {!item.holders.length && item.used > 0 && (
          <span class="segment holder" style={{ width: percent(item.used, span) }} />
        )}
        {item.holders.map((holder) => {
          const ref = podRef({ namespace, name: holder.name });
          return (
            <button
              key={holder.name}
              class="segment holder"
              disabled={holder.name.startsWith("+")}
              data-state={holder.terminating ? "terminating" : undefined}
              aria-pressed={isShown(ref)}
              title={`${holder.name} holds ${holder.text}${holder.terminating ? ", terminating" : ""}`}
              style={{ width: percent(holder.amount, span) }}
              onClick={() => show(ref)}
            >
              <span class="segment-label" aria-hidden="true">
                {holder.terminating && <Trash2 />}
                <PodName pod={holder} amount={item.resource.endsWith("pods") ? undefined : holder.text} />
              </span>
            </button>
          );
        })}
        <span class="threshold hard" style={{ left: span ? percent(item.hard, span) : "0" }} />
      </div>
      <p>
        <b>{item.usedText}</b> of {item.hardText}{" "}
        {full && <span class="badge">{item.used > item.hard ? "over" : "full"}</span>}
      </p>
    </div>
  );
}

interface RefusalProps {
  about: ObjectRef;
  sentence: string;
  message: string;
  children: ComponentChildren;
}

function Refusal(props: RefusalProps) {
  return (
    <div class="refusal">
      <OctagonX />
      <div>
        <p>
          <Ticked text={props.sentence} />
        </p>
        {props.message && <samp>{props.message}</samp>}
        <WhyButton about={props.about} />
      </div>
      <p class="refusal-time">{props.children}</p>
    </div>
  );
}

export function BlockedWorkload({ workload }: { workload: WorkloadRow }) {
  const { blocked } = workload;
  if (!blocked) return null;
  return (
    <Refusal about={workload} sentence={blocked.sentence} message={blocked.message}>
      {blocked.retryAt !== null && (
        <>
          next retry in <Countdown to={blocked.retryAt} />
        </>
      )}
    </Refusal>
  );
}

/** A request that was refused leaves no object behind, so the feed is the only trace of it. */
function RefusedRequest({ quota }: { quota: QuotaMeter }) {
  const { feed, picture } = useSession();
  const latest = feed.value.findLast(
    ({ reason, namespace, sentence }) =>
      reason === "Refused" && namespace === quota.namespace && sentence.includes(`quota ${quota.name} `),
  );
  if (!latest || latest.at < (picture.value?.now ?? 0) - REFUSAL_LINGERS_MS) return null;
  const admittedSince = feed.value.findLast((item) => refKey(item) === refKey(latest)) !== latest;
  if (admittedSince) return null;
  return (
    <Refusal about={latest} sentence={latest.sentence} message={latest.message}>
      at {stopwatch(latest.at)}
    </Refusal>
  );
}
