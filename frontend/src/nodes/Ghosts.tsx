import type { NodeRow } from "../api/types";
import { podRef, show } from "../router";
import { useSession } from "../session/session";
import { isAlive, podKey, STATES } from "../ui/Pod";
import { peak, widthOn, type Scale } from "./scale";

const LINGER_MS = 3_600_000;
const MOST_ON_A_NODE = 3;
const LABEL_REM = 13;

/** Pods lately ended here. They haunt the free part of the used lane, or stand above it if that is short
 * or not memory, which is what their sizes are known in. */
export function Ghosts({ node, scale, place }: { node: NodeRow; scale: Scale; place: "lane" | "above" }) {
  const { ghosts, picture, filter, pods } = useSession();
  const since = (picture.value?.now ?? 0) - LINGER_MS;
  // An OOM kill leaves its pod in place. After any other ending, a running namesake is a new pod.
  const running = new Set(node.pods?.filter(isAlive).map(podKey));
  const isLeft = (key: string) => !node.pods || pods.value.some((pod) => podKey(pod) === key);
  const here = ghosts.value.filter((ghost) => ghost.node === node.name && ghost.at > since);
  const latest = [...new Map(here.map((ghost) => [podKey(ghost), ghost])).values()]
    .filter((ghost) => (ghost.ending === "oom-killed" ? isLeft(podKey(ghost)) : !running.has(podKey(ghost))))
    .slice(-MOST_ON_A_NODE);
  const free = Math.min(node.hardLine, scale.length) - peak(node.system) - peak(node.used);
  const fitsLane = scale.measure.isMemory && widthOn(scale, free) >= LABEL_REM * latest.length;
  if (!latest.length || fitsLane !== (place === "lane")) return null;
  return (
    <span class={`ghosts in-${place}`}>
      {latest.reverse().map((ghost) => {
        const { icon: Icon, word } = STATES[ghost.ending ?? "failed"];
        return (
          <button
            key={`${podKey(ghost)} ${ghost.at}`}
            class="ghost"
            data-faded={!filter.matchesPod(ghost)}
            title={ghost.sentence}
            style={{ "--size": `${widthOn(scale, ghost.size)}rem` }}
            onClick={() => show(podRef(ghost))}
          >
            {Icon && <Icon />}
            <span class="clip">{ghost.name}</span>
            <b>{word}</b>
          </button>
        );
      })}
    </span>
  );
}
