import "./fleet.css";
import { useMemo, useState } from "preact/hooks";
import type { Fleet, Gauge } from "../api/types";
import { plural, whole } from "../format";
import { useSession } from "../session/session";
import { wordsOf } from "../stage/filter";
import type { Measure } from "../stage/measure";
import { Showing } from "../ui/Text";
import { CellFacts } from "./CellFacts";
import { cellsOf, TROUBLES, type Cell } from "./cells";
import { Gauges } from "./Gauges";
import { Headroom } from "./Headroom";

const MOST_FOUND = 12;

function search(cells: Cell[], gauges: Gauge[], text: string) {
  const words = wordsOf(text);
  if (!words.length) return null;
  const matches = ({ name, zone, index }: Cell) => {
    const facts = `${name} ${zone} ${TROUBLES[gauges[index]?.[0] ?? ""]}`.toLowerCase();
    return words.every((word) => facts.includes(word));
  };
  return new Set(cells.filter(matches));
}

/** All nodes of a cluster too large for rows, and the ways to open one. */
export function Overview({ fleet, gauges, measure }: { fleet: Fleet; gauges: Gauge[]; measure: Measure }) {
  const session = useSession();
  const [text, setText] = useState("");
  const cells = useMemo(() => cellsOf(fleet), [fleet]);
  const found = useMemo(() => search(cells, gauges, text), [cells, gauges, text]);
  // The shortest names first, or node-1 could be lost behind node-10 and its like.
  const listed = [...(found ?? [])].sort((a, b) => a.name.length - b.name.length).slice(0, MOST_FOUND);
  return (
    <div class="fleet">
      <Gauges fleet={fleet} cells={cells} gauges={gauges} found={found} measure={measure} />
      <Headroom gauges={gauges} measure={measure} />
      <div class="fleet-search">
        <input
          type="search"
          aria-label="Find a node"
          placeholder="Find a node by name, zone or trouble"
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        <p class="hint" role="status">
          {found && (
            <>
              {whole(found.size)} of {plural(cells.length, "node")}
              {listed.length < found.size && ", "}
              <Showing shown={listed.length} total={found.size} />
            </>
          )}
        </p>
        {!found && (
          <p class="hint">
            {measure.hasUsage ? "Fill is usage and the tick is requests." : "Fill is requests."} A notch marks
            pressure or NotReady. {!session.isStill && "Select a cell to open it."}
          </p>
        )}
      </div>
      {listed.length > 0 && (
        <ul class="fleet-found" aria-label="Nodes found">
          {listed.map((cell) => {
            const gauge = gauges[cell.index];
            return (
              <li key={cell.name}>
                <button
                  aria-expanded={session.openNodes.value.includes(cell.name)}
                  onClick={() => session.toggleNode(cell.name)}
                >
                  {gauge && <CellFacts cell={cell} gauge={gauge} measure={measure} />}
                </button>
              </li>
            );
          })}
        </ul>
      )}
    </div>
  );
}
