import { Link2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { PodMark } from "../api/types";
import { useSession } from "../session/session";
import { bind, fitOf } from "../stage/binding";
import { Button, IconButton } from "../ui/Button";
import { podKey } from "../ui/Pod";

/** Binding without a drag. It waits behind a button, unless `atOnce`. */
export function BindForm({ pods, atOnce }: { pods: [PodMark, ...PodMark[]]; atOnce: boolean }) {
  const { nodes, client } = useSession();
  const [opened, setOpened] = useState(false);
  const [chosenPod, setChosenPod] = useState("");
  const [chosenNode, setChosenNode] = useState("");
  const pod = pods.find((each) => podKey(each) === chosenPod) ?? pods[0];
  const node = nodes.value.find(({ name }) => name === chosenNode) ?? nodes.value[0];
  if (!node) return null;
  return (
    <div class="bind">
      {!atOnce && (
        <IconButton
          icon={Link2}
          label="Bind by hand, or drag a pod onto a node"
          aria-expanded={opened}
          onClick={() => setOpened(!opened)}
        />
      )}
      {opened && pods.length > 1 && (
        <select
          aria-label="Pod to bind"
          value={podKey(pod)}
          onChange={(e) => setChosenPod(e.currentTarget.value)}
        >
          {pods.map((each) => (
            <option key={podKey(each)} value={podKey(each)}>
              {each.name}
            </option>
          ))}
        </select>
      )}
      {(opened || atOnce) && (
        <>
          <select
            aria-label={`Node for ${pod.name}`}
            value={node.name}
            onChange={(e) => setChosenNode(e.currentTarget.value)}
          >
            {nodes.value.map((row) => (
              <option key={row.name} value={row.name}>
                {row.name}: {fitOf(pod, row).words}
              </option>
            ))}
          </select>
          <Button icon={Link2} aria-label={`Bind ${pod.name}`} onClick={() => bind(client, pod, node)}>
            Bind
          </Button>
        </>
      )}
    </div>
  );
}
