import { Hourglass } from "lucide-preact";
import type { QuotaMeter } from "../api/types";
import { isShown, podRef, show } from "../router";
import { useSession } from "../session/session";
import { PodName } from "../ui/Pod";
import { NotStockSwitch } from "../ui/Switch";

export function QueueSwitch({ quota: { namespace, queues = false } }: { quota: QuotaMeter }) {
  const { info, controls } = useSession();
  if (!info.canEdit && !queues) return null;
  const flip = (on: boolean) => {
    const annotations = { "kubesandbox/over-quota": on ? "queue" : null };
    controls.act({ patch: { kind: "Namespace", name: namespace, patch: { metadata: { annotations } } } });
  };
  return (
    <NotStockSwitch on={queues} disabled={!info.canEdit} onFlip={flip}>
      Queue pods over quota
    </NotStockSwitch>
  );
}

export function QuotaQueue({ quota: { namespace, queued = [] } }: { quota: QuotaMeter }) {
  if (!queued.length) return null;
  return (
    <div class="queue">
      <b>
        <Hourglass /> In line
      </b>
      <ol class="chips" aria-label="Waiting for quota">
        {queued.map((pod, index) => {
          const ref = podRef({ namespace, name: pod.name });
          return (
            <li key={pod.name}>
              {pod.wants ? (
                <button class="chip" title={pod.name} aria-pressed={isShown(ref)} onClick={() => show(ref)}>
                  <span class="hint">{index + 1}.</span> <PodName pod={pod} />{" "}
                  <span class="hint clip">
                    {pod.wants}
                    {pod.priority !== 0 && `, priority ${pod.priority}`}
                  </span>
                </button>
              ) : (
                <span class="hint">{pod.name}</span>
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
