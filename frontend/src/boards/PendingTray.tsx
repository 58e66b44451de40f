import { GripVertical } from "lucide-preact";
import { WhyButton } from "../advice/WhyButton";
import type { Picture, PodMark } from "../api/types";
import { podRef } from "../router";
import { useSession } from "../session/session";
import { pickUp } from "../stage/carrying";
import { measureOf } from "../stage/measure";
import { Chips } from "../ui/Chips";
import { DEFAULT_SCHEDULER, podKey } from "../ui/Pod";
import { Ticked } from "../ui/Text";
import { BindForm } from "./BindForm";
import { Board } from "./Board";

const waitsForAnotherScheduler = (pod: PodMark) => pod.scheduler !== DEFAULT_SCHEDULER;

export function PendingTray({ picture: { pending, totals, resource } }: { picture: Picture }) {
  const session = useSession();
  const { format } = measureOf(resource);
  const pods = pending.filter(session.filter.matchesPod);
  const canBind = session.info.canEdit && totals.nodes > 0;
  // Replicas stuck for one reason share a line, but each pod that needs binding has its own.
  const groups = Map.groupBy(pods, (pod) => (waitsForAnotherScheduler(pod) ? podKey(pod) : pod.note));
  const detail = (pod: PodMark) => (
    <>
      {pod.request > 0 && <span class="hint">{format(pod.request)}</span>}
      {canBind && <GripVertical />}
    </>
  );
  return (
    <Board title="Pending" class="pending" shown={pods.length} total={totals.pending}>
      {totals.pending === 0 && <p class="hint">No pod is waiting for a node.</p>}
      <ul data-draggable={canBind} onPointerDown={canBind ? (event) => pickUp(session, event) : undefined}>
        {[...groups].map(([key, [first, ...rest]]) =>
          first ? (
            <li key={key}>
              <Chips pods={[first, ...rest]} atFirst={3} detail={detail} />
              <p>
                <Ticked text={first.note} />
              </p>
              {canBind && <BindForm pods={[first, ...rest]} atOnce={waitsForAnotherScheduler(first)} />}
              <WhyButton about={podRef(first)} />
            </li>
          ) : null,
        )}
      </ul>
    </Board>
  );
}
