import { Check, Undo2 } from "lucide-preact";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Ticked } from "../ui/Text";

/** The pressed Apply button is gone, so the keyboard and the eye are brought here. */
const takeFocus = (element: HTMLElement | null) => element?.focus();

/** Shown for as long as the fix that this page applied is the latest thing done. */
export function Applied() {
  const { controls, acted, revision } = useSession();
  const fix = controls.lastFix.value;
  if (!fix || revision.value < fix.revision || acted.value > fix.revision) return null;
  return (
    <div class="applied-fix" role="status" tabIndex={-1} ref={takeFocus}>
      <Check />
      <p>
        <b>Applied:</b> <Ticked text={fix.title} />
      </p>
      <Button icon={Undo2} onClick={() => controls.undo()}>
        Undo the fix
      </Button>
    </div>
  );
}
