import { useContext, useEffect, useRef } from "preact/hooks";
import type { Picture } from "../api/types";
import { ChangesContext } from "../glimpse/changes";
import { FullRow } from "../nodes/FullRow";
import type { Scale } from "../nodes/scale";
import { useSession } from "../session/session";

/** The rows that were opened, the latest on top, and then the tightest of the others. */
export function FleetRows({ picture: { nodes, tightest }, scale }: { picture: Picture; scale: Scale }) {
  const open = useSession().openNodes.value;
  const rowsOf = (names: string[]) => names.flatMap((name) => nodes.find((row) => row.name === name) ?? []);
  const opened = rowsOf(open.toReversed());
  const tight = rowsOf(tightest.filter((name) => !open.includes(name)));
  // A preview's tightest nodes may have no row in the present, which does not make them new.
  const changes = new Map([...(useContext(ChangesContext) ?? [])].filter(([, change]) => !change.isNew));

  const list = useRef<HTMLDivElement>(null);
  const seen = useRef(open);
  const latest = opened[0]?.name;
  useEffect(() => {
    if (latest && !seen.current.includes(latest))
      list.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
    seen.current = opened.map(({ name }) => name);
  }, [latest]);

  return (
    <ChangesContext.Provider value={changes}>
      <div class="node-list" ref={list}>
        {opened.map((node) => (
          <FullRow key={node.name} node={node} scale={scale} closable />
        ))}
      </div>
      {tight.length > 0 && (
        <section aria-label="Tightest nodes">
          <h2 class="fleet-heading">Tightest nodes</h2>
          <div class="node-list">
            {tight.map((node) => (
              <FullRow key={node.name} node={node} scale={scale} closable={false} />
            ))}
          </div>
        </section>
      )}
    </ChangesContext.Provider>
  );
}
