import { FolderPlus, Info } from "lucide-preact";
import { WhyButton } from "../advice/WhyButton";
import type { ImportReport, Loaded, Remark } from "../api/types";
import { Results } from "../editor/Results";
import { plural, whole } from "../format";
import { Button } from "../ui/Button";
import { isRefusal } from "../ui/Notices";
import { Ticked } from "../ui/Text";

export function LoadReport({
  loaded,
  onCreateNamespaces,
}: {
  loaded: Loaded;
  onCreateNamespaces: () => void;
}) {
  const { results, imports, notices, missingNamespaces: missing } = loaded;
  const refused = results.filter(isRefusal).length;
  return (
    <div class="applied" role="status">
      {missing.length > 0 && (
        <div class="offer">
          <p>
            These manifests assume the {missing.length > 1 ? "namespaces" : "namespace"}{" "}
            <b>{missing.join(", ")}</b>.
          </p>
          <Button look="primary" icon={FolderPlus} onClick={onCreateNamespaces}>
            Create {missing.length > 1 ? "them" : "it"} and apply again
          </Button>
        </div>
      )}
      {notices.map((notice) => (
        <p class="hint">
          <Info /> {notice}
        </p>
      ))}
      {imports.map((report) => (
        <Imported report={report} />
      ))}
      {results.length > 0 && (
        <>
          <div class="buttons spread">
            <b>
              {plural(results.length - refused, "object")} applied{refused > 0 && `, ${refused} refused`}
            </b>
            {/* Admission said no, which advice can explain. Other refusals name the faulty field. */}
            {results.some(({ code }) => code === 403) && <WhyButton />}
          </div>
          <Results results={results} />
        </>
      )}
    </div>
  );
}

function Imported({ report }: { report: ImportReport }) {
  return (
    <section class="imported" aria-label="Import report" tabIndex={0}>
      <h3>Imported</h3>
      <ul class="kinds">
        {Object.entries(report.loaded).map(([kind, count]) => (
          <li class="badge">
            <b>{whole(count)}</b> {kind}
          </li>
        ))}
      </ul>
      <Remarks
        title="Where the simulation disagrees with the real cluster"
        remarks={report.disagreements}
        alarm
      />
      <Remarks title="Could change the answer" remarks={report.caveats} />
      <Remarks title="Left out" remarks={report.leftOut} />
      <Remarks title="Inferred" remarks={report.inferred} />
      <Remarks title="Evicted earlier" remarks={report.evictions} />
    </section>
  );
}

function Remarks({ title, remarks, alarm }: { title: string; remarks: readonly Remark[]; alarm?: boolean }) {
  if (!remarks.length) return null;
  return (
    <>
      <h3 class={alarm ? "bad" : undefined}>{title}</h3>
      <ul class="remarks">
        {remarks.map(({ text, count = 0, examples = [] }) => (
          <li>
            <Ticked text={text.charAt(0).toUpperCase() + text.slice(1)} />
            <p class="hint">
              {examples.join(", ")}
              {count > examples.length && ` and ${whole(count - examples.length)} more`}
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
