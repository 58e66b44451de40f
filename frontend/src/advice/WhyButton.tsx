import { Wrench } from "lucide-preact";
import type { ObjectRef } from "../api/types";
import { show } from "../router";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";

/** Stands wherever something is stuck, and opens the advice on it. */
export function WhyButton({ about, brief }: { about?: ObjectRef; brief?: boolean }) {
  if (useSession().isStill) return null;
  return (
    <Button icon={Wrench} data-small onClick={() => show("advice", { about })}>
      {brief ? "Why?" : "Why, and fixes"}
    </Button>
  );
}
