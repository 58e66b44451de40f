import { useEffect } from "preact/hooks";
import { useSession } from "../session/session";

/** A node's row, for a panel. A fleet sends few rows, so this one is asked for while the panel shows. */
export function useNodeRow(name: string | null) {
  const { nodes, inspectedNode } = useSession();
  useEffect(() => {
    if (!name) return undefined;
    inspectedNode.value = name;
    return () => {
      if (inspectedNode.peek() === name) inspectedNode.value = null;
    };
  }, [name]);
  return nodes.value.find((row) => row.name === name);
}
