// The two things that history puts on the stage: one moment, or two side by side.
import { Columns2, GitFork, Rewind } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { SandboxClient } from "../api/client";
import type { Answer, When } from "../api/types";
import { stopwatch } from "../format";
import { useGlimpse, type Glimpse } from "../glimpse/glimpse";
import { useSession, type Session } from "../session/session";
import { openFork } from "../start/launch";
import type { Recent } from "../start/recent";
import { Button } from "../ui/Button";
import { attempt } from "../ui/Notices";

export interface Look extends Glimpse {
  when?: When;
  answer?: Answer;
}

/** A look ends when someone acts, since that may have rewritten the history that it shows. */
export function useLooks() {
  const session = useSession();
  const glimpse = useGlimpse<Look>();
  useEffect(glimpse.close, [session.acted.value]);
  const visit = (when: When, label: string) => {
    const compare = () => void glimpse.open(() => compareWithNow(session, when));
    return glimpse.open(() => lookBack(session, when, label, compare));
  };
  return { ...glimpse, visit };
}

export function leaveThePast({ glimpse }: Session) {
  if (glimpse.peek()?.kind === "The past") glimpse.value = null;
}

async function lookBack(session: Session, when: When, label: string, compare: () => void): Promise<Look> {
  const { client, info, controls } = session;
  const picture = await client.picture(when);
  const still = session.still(picture);
  // Another revision may be of a line that was undone, where other pods ended.
  if (when.now !== undefined)
    still.ghosts.value = session.ghosts.peek().filter(({ at }) => at <= picture.now);
  return {
    kind: "The past",
    when,
    title: `At ${stopwatch(picture.now)}`,
    sentence: label,
    scenes: [{ session: still }],
    buttons: (
      <>
        {info.canEdit && (
          <Button look="primary" icon={Rewind} onClick={() => controls.rewind(when)}>
            Rewind to here
          </Button>
        )}
        <Button
          icon={GitFork}
          title="Go on from here in a copy"
          onClick={() => void attempt(() => openFork(session, when))}
        >
          Fork
        </Button>
        <Button icon={Columns2} title="Compare with the present" onClick={compare}>
          Compare
        </Button>
      </>
    ),
  };
}

interface Branch {
  name: string;
  client: SandboxClient;
  when?: When;
}

async function sideBySide(session: Session, left: Branch, right: Branch): Promise<Look> {
  const side = ({ name, client: { id, token }, when }: Branch) => ({ name, id, token, ...when });
  const scene = async ({ name, client, when }: Branch) => ({
    name,
    session: session.still(await client.picture(when)),
  });
  const [answer, ...scenes] = await Promise.all([
    session.client.compare(side(left), side(right)),
    scene(left),
    scene(right),
  ]);
  return {
    kind: "Comparison",
    title: `${left.name} and ${right.name}`,
    sentence: answer.verdict,
    scenes,
    answer,
  };
}

const compareWithNow = (session: Session, when: When) =>
  sideBySide(
    session,
    { name: "Then", client: session.client, when },
    { name: "Now", client: session.client },
  );

export const compareWithSandbox = (session: Session, { id, token, title }: Recent) =>
  sideBySide(
    session,
    { name: "This sandbox", client: session.client },
    { name: title, client: new SandboxClient(id, token) },
  );
