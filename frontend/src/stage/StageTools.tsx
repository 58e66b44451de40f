import "./stage.css";
import { SearchX, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { chosenResource } from "../api/resource";
import type { Picture } from "../api/types";
import { plural, qualified, whole } from "../format";
import { useSession } from "../session/session";
import { IconButton } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { podKey } from "../ui/Pod";
import { workloadOf, type Scope } from "./filter";
import { measureOf } from "./measure";

const MOST_SIDE_BY_SIDE = 5;

export function StageTools({ picture }: { picture: Picture }) {
  const { filter } = useSession();
  const search = useRef<HTMLInputElement>(null);
  const clear = () => {
    filter.clear();
    search.current?.focus();
  };
  return (
    <div class="stage-tools">
      <ResourceSwitch picture={picture} />
      <ScopeSelect picture={picture} />
      <input
        ref={search}
        type="search"
        aria-label="Filter pods"
        placeholder="Filter pods"
        title="By name, namespace, workload, node, QoS class or state"
        value={filter.text.value}
        onInput={({ currentTarget }) => (filter.text.value = currentTarget.value)}
      />
      {filter.isOn.value && <IconButton icon={X} label="Clear the filter" onClick={clear} />}
      <p class="matches" role="status">
        {filter.isOn.value && <Matches picture={picture} />}
      </p>
    </div>
  );
}

/** Buttons where there is room for them, and a menu elsewhere. */
function ResourceSwitch({ picture: { resource, resources } }: { picture: Picture }) {
  const { isStill } = useSession();
  const options = resources.map((name) => [name, measureOf(name).title] as const);
  const value = !isStill && resources.includes(chosenResource.value) ? chosenResource.value : resource;
  const choose = (name: string) => (chosenResource.value = name);
  return (
    <>
      {options.length <= MOST_SIDE_BY_SIDE && (
        <Choice label="Bars measure" options={options} value={value} onChoose={choose} />
      )}
      <select aria-label="Bars measure" value={value} onChange={(event) => choose(event.currentTarget.value)}>
        {options.map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
    </>
  );
}

const scopeKey = ({ namespace, workload = "" }: Scope) => `${namespace}/${workload}`;

function ScopeSelect({ picture }: { picture: Picture }) {
  const { scope } = useSession().filter;
  const groups: Record<string, (Scope & { text: string })[]> = {
    Namespaces: picture.namespaces.map((namespace) => ({ namespace, text: namespace })),
    Workloads: picture.workloads.map((row) => ({
      namespace: row.namespace,
      workload: workloadOf(row),
      text: `${qualified(row)} (${row.kind})`,
    })),
  };
  const find = (key: string) =>
    Object.values(groups)
      .flat()
      .find((each) => scopeKey(each) === key);
  const chosen = scope.value;
  // What was chosen may have been deleted since, and still filters.
  if (chosen && !find(scopeKey(chosen)))
    groups.Gone = [{ ...chosen, text: chosen.workload ?? chosen.namespace }];
  return (
    <select
      aria-label="Namespace or workload"
      value={chosen ? scopeKey(chosen) : ""}
      onChange={({ currentTarget }) => (scope.value = find(currentTarget.value) ?? null)}
    >
      <option value="">All pods</option>
      {Object.entries(groups)
        .filter(([, members]) => members.length)
        .map(([label, members]) => (
          <optgroup key={label} label={label}>
            {members.map((each) => (
              <option key={scopeKey(each)} value={scopeKey(each)}>
                {each.text}
              </option>
            ))}
          </optgroup>
        ))}
    </select>
  );
}

function Matches({ picture: { nodes, pending, ended, totals } }: { picture: Picture }) {
  const { filter } = useSession();
  const listed = [...nodes.flatMap((node) => node.pods ?? []), ...pending, ...ended];
  const pods = [...new Map(listed.map((pod) => [podKey(pod), pod])).values()];
  const count = pods.filter(filter.matchesPod).length;
  const noun = pods.length < totals.pods ? "listed pod" : "pod";
  return count ? (
    <>
      <b>{whole(count)}</b> of {plural(pods.length, noun)}
    </>
  ) : (
    <b>
      <SearchX /> No {noun} matches
    </b>
  );
}
