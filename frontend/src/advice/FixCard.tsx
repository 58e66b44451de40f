import { BadgeCheck, Eye, Info } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Fix } from "../api/types";
import { plural } from "../format";
import { changesBetween } from "../glimpse/changes";
import { useGlimpse, type Glimpse } from "../glimpse/glimpse";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Diff, Listing } from "../ui/Listing";
import { Ticked } from "../ui/Text";
import { ApplyButton } from "./ApplyButton";

interface Props {
  fix: Fix;
  /** The revision that it was tried on. */
  triedOn: number;
  best?: boolean;
}

export function FixCard({ fix, triedOn, best }: Props) {
  const { title, disrupted, sideEffects = [], proof, diff, commands = [] } = fix;
  const session = useSession();
  const glimpse = useGlimpse();
  const stale = session.acted.value > triedOn;
  useEffect(glimpse.close, [stale, fix]);

  const preview = async (): Promise<Glimpse> => {
    const { picture, comparison, refusals } = await session.client.preview(fix);
    const changes = changesBetween(session.drawn.peek()?.nodes ?? [], picture.nodes);
    return {
      kind: "Preview",
      title,
      sentence: refusals[0] ? `Now refused: ${refusals[0].message}` : comparison.verdict,
      scenes: [{ session: session.still(picture), changes }],
      buttons: <ApplyButton fix={fix} triedOn={triedOn} best />,
    };
  };
  return (
    <article class="fix" aria-label={title} data-previewed={!!glimpse.shown}>
      <h4>
        <Ticked text={title} />
      </h4>
      <ul class="fix-notes">
        {proof && <Note icon={BadgeCheck} text={proof} />}
        {sideEffects.map((effect) => (
          <Note icon={Info} text={effect} />
        ))}
      </ul>
      <div class="buttons">
        <Button
          icon={Eye}
          aria-pressed={!!glimpse.shown}
          aria-busy={glimpse.loading}
          disabled={stale}
          onClick={() => (glimpse.shown ? glimpse.close() : void glimpse.open(preview))}
        >
          Preview
        </Button>
        <ApplyButton fix={fix} triedOn={triedOn} best={best} />
        <span class="badge">{disrupted ? `Stops ${plural(disrupted, "running pod")}` : "Stops no pod"}</span>
      </div>
      {(diff || commands.length > 0) && (
        <details class="fold" open={best}>
          <summary>On a real cluster</summary>
          {diff && <Diff text={diff} />}
          {commands.length > 0 && <Listing title="Commands" text={commands.join("\n")} />}
        </details>
      )}
    </article>
  );
}

function Note({ icon: Icon, text }: { icon: typeof Info; text: string }) {
  return (
    <li class="caveat">
      <Icon />
      <p>
        <Ticked text={text} />
      </p>
    </li>
  );
}
