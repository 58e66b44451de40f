import { PodName, QosTag } from "../ui/Pod";
import { carried, pointer } from "./carrying";

export function CarriedPod() {
  const pod = carried.value;
  if (!pod) return null;
  const { x, y } = pointer.value;
  return (
    <span class="chip carried" aria-hidden="true" style={{ left: `${x}px`, top: `${y}px` }}>
      <QosTag qos={pod.qos} />
      <PodName pod={pod} />
    </span>
  );
}
