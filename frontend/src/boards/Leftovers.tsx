import { WhyButton } from "../advice/WhyButton";
import type { Picture, PodMark } from "../api/types";
import { podRef, refKey } from "../router";
import { PodChip, podKey, StateBadge, STATES } from "../ui/Pod";
import { Ticked } from "../ui/Text";
import { Board } from "./Board";
import { ObjectButton } from "./ObjectButton";

export function EndedPods({ pods, total }: { pods: PodMark[]; total: number }) {
  return (
    <Board title="Ended pods" class="ended" shown={pods.length} total={total}>
      <ul>
        {pods.map((pod) => (
          <li key={podKey(pod)}>
            <PodChip pod={pod}>
              <StateBadge state={pod.state} />
            </PodChip>
            <p>
              <Ticked text={pod.note} />
            </p>
            {STATES[pod.state].alarm && <WhyButton about={podRef(pod)} />}
          </li>
        ))}
      </ul>
    </Board>
  );
}

export function OtherObjects({ objects, total }: { objects: Picture["others"]; total: number }) {
  const groups = [
    { title: "Part of the simulation", members: objects.filter((object) => object.simulated) },
    { title: "Kept, but they play no part", members: objects.filter((object) => !object.simulated) },
  ];
  return (
    <Board title="Other objects" class="others" shown={objects.length} total={total}>
      {groups
        .filter(({ members }) => members.length)
        .map(({ title, members }) => (
          <section key={title} aria-label={title}>
            <h3 class="hint">{title}</h3>
            <dl>
              {[...new Set(members.map(({ kind }) => kind))].map((kind) => (
                <div key={kind}>
                  <dt class="clip" title={kind}>
                    {kind}
                  </dt>
                  <dd>
                    {members
                      .filter((object) => object.kind === kind)
                      .map((object) => (
                        <ObjectButton key={refKey(object)} object={object} />
                      ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
    </Board>
  );
}
