import { TriangleAlert } from "lucide-preact";
import type { Picture } from "../api/types";
import { plural, whole } from "../format";
import { show } from "../router";
import { measureOf } from "../stage/measure";
import { STATES } from "../ui/Pod";

export function Headline({ picture }: { picture: Picture }) {
  const { totals, workloads, ended, nodes, fleet, gauges } = picture;
  const { share } = measureOf(picture.resource);
  const pods = nodes.flatMap((node) => node.pods ?? []);
  // Kubernetes counts a pod in a crash loop as Running. Closed rows do not tell which pods those are.
  const allOpen = !fleet && nodes.every((node) => node.pods);
  const looping = allOpen ? pods.filter((pod) => pod.state === "crash-looping").length : 0;
  const refused = workloads.filter((workload) => workload.blocked).length;
  const counted = (count: number, text: string) => (count ? [`${whole(count)} ${text}`] : []);
  // Lists are cut short in a large cluster, and a count of part of one is only a floor.
  const partly = ended.length < totals.ended ? "or more " : "";
  const news = [
    ...counted(totals.pending, "Pending"),
    ...counted(looping, "crash-looping"),
    ...(["evicted", "oom-killed", "failed"] as const).flatMap((state) =>
      counted(ended.filter((pod) => pod.state === state).length, partly + STATES[state].word),
    ),
    ...(refused ? [`${plural(refused, "workload")} refused`] : []),
  ];
  const starting = totals.pods - totals.running - totals.pending - totals.ended;
  const notReady = gauges.filter(([trouble]) => trouble === "not-ready").length;
  const quiet = totals.nodes ? "No pods yet" : "An empty cluster";
  return (
    <header class="headline">
      <h1>
        {totals.pods + totals.workloads
          ? `${plural(totals.running - totals.terminating - looping, "pod")} running`
          : quiet}
        {news.map((item) => (
          <>
            ,{" "}
            <button class="news" title="Why, and fixes" onClick={() => show("advice")}>
              {item}
            </button>
          </>
        ))}
      </h1>
      {totals.nodes > 0 && (
        <p>
          {plural(totals.nodes, "node")} · {share(totals.requested, totals.allocatable)} requested
          {totals.terminating > 0 && ` · ${whole(totals.terminating)} terminating`}
          {starting > 0 && ` · ${whole(starting)} starting`}
          {totals.nodesUnderPressure > 0 && (
            <span class="badge" data-alarm>
              <TriangleAlert /> {whole(totals.nodesUnderPressure)} {fleet && `of ${whole(totals.nodes)} `}
              under pressure
            </span>
          )}
          {notReady > 0 && (
            <span class="badge" data-alarm>
              <TriangleAlert /> {whole(notReady)} NotReady
            </span>
          )}
        </p>
      )}
    </header>
  );
}
