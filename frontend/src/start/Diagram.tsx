import type { PodMark } from "../api/types";
import { SegmentLabel } from "../nodes/Lanes";

const PODS: { name: string; qos: PodMark["qos"]; request: number; usage: number }[] = [
  { name: "db", qos: "Guaranteed", request: 36, usage: 27 },
  { name: "api", qos: "Burstable", request: 22, usage: 36 },
  { name: "job", qos: "BestEffort", request: 0, usage: 22 },
];

/** How to read a node, drawn with the real lanes' styles. */
export function Diagram() {
  return (
    <figure class="diagram">
      <figcaption>The scheduler counts what pods request.</figcaption>
      <div class="lane requested" aria-hidden="true">
        {PODS.filter((pod) => pod.request).map(({ name, qos, request }) => (
          <span class="segment" data-qos={qos} style={{ width: `${request}%` }}>
            <span class="segment-label">{name}</span>
          </span>
        ))}
      </div>
      <div class="lane used" aria-hidden="true">
        {PODS.map(({ name, qos, request, usage }) => (
          <span class="segment" data-qos={qos} style={{ width: `${usage}%` }}>
            <span class="excess" style={{ width: `${100 * Math.max(0, 1 - request / usage)}%` }} />
            <SegmentLabel pod={{ name, qos, workload: "" }} />
          </span>
        ))}
      </div>
      <span class="threshold hard" style={{ left: "92%" }} />
      <p>
        The kubelet watches what they use, and <b>evicts past the line</b>.
      </p>
    </figure>
  );
}
