import { FileCode, Server } from "lucide-preact";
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
import { Button } from "../ui/Button";
import { Loading } from "../ui/Text";
import { AddNodeButton } from "./AddNode";
import { Headline } from "./Headline";

export function Stage() {
  const session = useSession();
  const glimpse = session.glimpse.value;
  const scenes: Scene[] = glimpse?.scenes ?? [{ session }];
  return (
    <>
      <Banner />
      <main class="stage" data-still={!!glimpse} tabIndex={glimpse ? 0 : undefined}>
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
      </main>
    </>
  );
}

function Cluster() {
  const picture = useSession().picture.value;
  if (!picture) return <Loading>Drawing the cluster</Loading>;
  const { totals, quotas, workloads, pending, ended, others } = picture;
  return (
    <>
      <Headline totals={totals} workloads={workloads} ended={ended} />
      {totals.nodes ? <Nodes totals={totals} /> : <NoNodes />}
      {totals.quotas > 0 && <Quotas quotas={quotas} total={totals.quotas} workloads={workloads} />}
      {totals.nodes + totals.pending > 0 && <PendingTray pods={pending} total={totals.pending} />}
      {totals.ended > 0 && <EndedPods pods={ended} total={totals.ended} />}
      {totals.workloads > 0 && <Workloads workloads={workloads} total={totals.workloads} />}
      {totals.others > 0 && <OtherObjects objects={others} total={totals.others} />}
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
          <AddNodeButton look="primary" label="Add the first node" />
          <Button icon={FileCode} onClick={() => show("yaml")}>
            Write YAML
          </Button>
        </div>
      )}
    </section>
  );
}
