import "./glimpse.css";
import { Columns2, Eye, History, X } from "lucide-preact";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Ticked } from "../ui/Text";

const ICONS = { Preview: Eye, "The past": History, Comparison: Columns2 };

/** Says that the stage is not showing the present. */
export function Banner() {
  const { glimpse } = useSession();
  const shown = glimpse.value;
  const Icon = shown && ICONS[shown.kind];
  return (
    <div class="banner-place" aria-live="polite">
      {shown && (
        <section class="banner" aria-label={shown.kind}>
          <strong class="banner-kind">
            {Icon && <Icon />} {shown.kind}
          </strong>
          <div class="banner-text">
            <h2 class="clip" title={shown.title}>
              <Ticked text={shown.title} />
            </h2>
            <p>
              <Ticked text={shown.sentence} />
            </p>
          </div>
          <div class="buttons">
            {shown.buttons}
            <Button icon={X} title="Back to the present (Escape)" onClick={() => (glimpse.value = null)}>
              Close
            </Button>
          </div>
        </section>
      )}
    </div>
  );
}
