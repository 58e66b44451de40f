import { FileCode, Server } from "lucide-preact";
import { useRef } from "preact/hooks";
import { EndedPods, OtherObjects } from "../boards/Leftovers";
import { PendingTray } from "../boards/PendingTray";
import { Quotas } from "../boards/Quotas";
import { Workloads } from "../boards/Workloads";
import { Banner } from "../glimpse/Banner";
import { ChangesContext } from "../glimpse/changes";
import type { Scene } from "../glimpse/glimpse";
import { Nodes } from "../nodes/Nodes";
import { show } from "../router";
import { SessionContext, useSession } from "../session/session";
import { BindNotice } from "../stage/BindNotice";
import { CarriedPod } from "../stage/CarriedPod";
import { StageTools } from "../stage/StageTools";
import { useTravel } from "../stage/travel";
import { Button } from "../ui/Button";
import { Loading } from "../ui/Text";
import { AddNodeButton } from "../forms/AddNodeButton";
import { Headline } from "./Headline";

export function Stage() {
  const session = useSession();
  const glimpse = session.glimpse.value;
  const scenes: Scene[] = glimpse?.scenes ?? [{ session }];
  const stage = useRef<HTMLElement>(null);
  useTravel(stage, glimpse ? null : session.drawn.value);
  return (
    <>
      <Banner />
      <main ref={stage} class="stage" data-still={!!glimpse} tabIndex={glimpse ? 0 : undefined}>
        {/* Without keys the same bars draw the present and a glimpse, and so slide from one to the other. */}
        {scenes.map(({ session, name, changes }) => (
          <SessionContext.Provider value={session}>
            <ChangesContext.Provider value={changes}>
              <fieldset class="scene" aria-label={name} disabled={session.isStill}>
                {name && <h2 class="scene-name clip">{name}</h2>}
                <Cluster />
              </fieldset>
            </ChangesContext.Provider>
          </SessionContext.Provider>
        ))}
        <CarriedPod />
        <BindNotice />
      </main>
    </>
  );
}

function Cluster() {
  const { drawn, filter } = useSession();
  const picture = drawn.value;
  if (!picture) return <Loading>Drawing the cluster</Loading>;
  const { totals, quotas, workloads, ended, others } = picture;
  return (
    <>
      <Headline picture={picture} />
      {!totals.nodes && filter.isOn.value && <StageTools picture={picture} />}
      {totals.nodes ? <Nodes picture={picture} /> : <NoNodes />}
      {totals.quotas > 0 && <Quotas quotas={quotas} total={totals.quotas} workloads={workloads} />}
      {totals.nodes + totals.pending > 0 && <PendingTray picture={picture} />}
      {totals.ended > 0 && <EndedPods pods={ended.filter(filter.matchesPod)} total={totals.ended} />}
      {totals.workloads > 0 && (
        <Workloads workloads={workloads.filter(filter.matchesObject)} total={totals.workloads} />
      )}
      {totals.others > 0 && (
        <OtherObjects objects={others.filter(filter.matchesObject)} total={totals.others} />
      )}
    </>
  );
}

function NoNodes() {
  return (
    <section class="no-nodes">
      <Server />
      <h2>No nodes yet</h2>
      <p>Each node gets a row here, with what its pods request above what they use.</p>
      {useSession().info.canEdit && (
        <div class="buttons">
          <AddNodeButton />
          <Button icon={FileCode} onClick={() => show("yaml")}>
            Write YAML
          </Button>
        </div>
      )}
    </section>
  );
}
