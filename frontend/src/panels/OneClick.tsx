import type { LucideIcon } from "lucide-preact";
import type { Action } from "../api/types";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";

export interface Deed {
  icon: LucideIcon;
  label: string;
  title?: string;
  action: Action;
}

export function OneClick({ label, action, ...button }: Deed) {
  const { controls } = useSession();
  return (
    <Button {...button} data-small onClick={() => controls.act(action)}>
      {label}
    </Button>
  );
}
