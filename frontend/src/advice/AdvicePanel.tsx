import "./advice.css";
import { CircleCheck } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Inquiry, ObjectRef } from "../api/types";
import { plural, qualified } from "../format";
import { PanelHeader } from "../panels/PanelHeader";
import { refKey, show } from "../router";
import { useSession } from "../session/session";
import { attempt } from "../ui/Notices";
import { Button } from "../ui/Button";
import { NotStockSwitch } from "../ui/Switch";
import { Applied } from "./Applied";
import { useSearch } from "./inquiry";
import { ProblemCard } from "./ProblemCard";
import { SearchStatus } from "./SearchStatus";

/** How long the sandbox must be left alone before stale advice is worked out again. */
const QUIET_MS = 300;

export function AdvicePanel({ about }: { about: ObjectRef | null }) {
  const { client, acted } = useSession();
  const search = useSearch(() => client.advise(about));
  const { found, stale, state } = search;
  useEffect(() => {
    const timer = stale && state === "finished" ? setTimeout(search.again, QUIET_MS) : undefined;
    return () => clearTimeout(timer);
  }, [stale, state, acted.value]);
  return (
    <section class="panel wide" aria-label="Advice">
      <PanelHeader title="Why, and fixes" />
      <Applied />
      <SearchStatus search={search} />
      {found && (
        <div class="findings" data-stale={stale}>
          <Findings found={found} about={about} />
        </div>
      )}
      <footer class="buttons spread">
        <RearrangeSwitch />
        {about && (
          <Button data-small onClick={() => show("advice")}>
            Whole cluster
          </Button>
        )}
      </footer>
    </section>
  );
}

function Findings({ found, about }: { found: Inquiry; about: ObjectRef | null }) {
  const { problems = [], forecasts = [], leftOut = 0 } = found;
  const triedOn = found.revision ?? 0;
  return (
    <>
      {!problems.length && (
        <p class="verdict">
          <CircleCheck /> {about ? `${qualified(about)} is not stuck` : "Nothing is stuck"}
          <Unsettled />.
        </p>
      )}
      {problems.map((problem, index) => (
        <ProblemCard key={refKey(problem.object)} problem={problem} triedOn={triedOn} open={index === 0} />
      ))}
      {leftOut > 0 && (
        <p class="hint">And {plural(leftOut, "more problem")}. Select one to see its advice.</p>
      )}
      {forecasts.length > 0 && (
        <section class="findings" aria-label="Forecasts">
          <h3 class="forecasts">Before it happens</h3>
          {forecasts.map((forecast) => (
            <ProblemCard key={forecast.summary} problem={forecast} triedOn={triedOn} open={false} />
          ))}
        </section>
      )}
    </>
  );
}

/** Advice is about the cluster once it has settled, which the stage may not show yet. */
function Unsettled() {
  const picture = useSession().picture.value;
  const waiting = picture?.pending.length || picture?.workloads.some(({ ready, wanted }) => ready < wanted);
  return waiting ? <>, once the clock has run</> : null;
}

function RearrangeSwitch() {
  const { client, info, picture, controls } = useSession();
  // An apply would replace the other settings, so it is only for a sandbox that has none.
  const flip = async (rearrange: boolean) => {
    const settings = await client.objects("Settings");
    controls.act(
      settings.length
        ? { patch: { kind: "Settings", name: "default", patch: { rearrange } } }
        : { apply: [{ apiVersion: "kubesandbox/v1", kind: "Settings", rearrange }] },
    );
  };
  return (
    <NotStockSwitch
      on={!!picture.value?.rearranges}
      disabled={!info.canEdit}
      onFlip={(on) => void attempt(() => flip(on))}
    >
      Rearrange automatically
    </NotStockSwitch>
  );
}
