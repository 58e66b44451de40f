import { Check } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Remedy } from "../api/types";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";

export function ApplyButton({ fix, triedOn, best }: { fix: Remedy; triedOn: number; best?: boolean }) {
  const { info, controls, acted } = useSession();
  const [busy, setBusy] = useState(false);
  if (!info.canEdit) return null;
  const apply = async () => {
    setBusy(true);
    await controls.applyFix(fix, triedOn);
    setBusy(false);
  };
  return (
    <Button
      look={best ? "primary" : "plain"}
      icon={Check}
      aria-busy={busy}
      disabled={busy || acted.value > triedOn}
      onClick={() => void apply()}
    >
      Apply
    </Button>
  );
}
