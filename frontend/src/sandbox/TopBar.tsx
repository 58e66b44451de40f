import { Eye, FileCode, List } from "lucide-preact";
import { panel, show } from "../router";
import { useSession } from "../session/session";
import { Brand, ThemeButton } from "../ui/Brand";
import { Button } from "../ui/Button";
import { AddNodeButton } from "./AddNode";
import { ShareButton } from "./Share";

export function TopBar({ title }: { title: string }) {
  const { canEdit } = useSession().info;
  const toggles = (shown: "yaml" | "events") => ({
    "aria-pressed": panel.value === shown,
    onClick: () => show(panel.value === shown ? null : shown),
  });
  return (
    <header class="top-bar">
      <Brand />
      <p class="sandbox-title clip">{title}</p>
      {!canEdit && (
        <span class="badge">
          <Eye /> View only
        </span>
      )}
      <nav aria-label="Sandbox">
        {canEdit && <AddNodeButton look="quiet" label="Add node" />}
        {canEdit && (
          <Button look="quiet" icon={FileCode} {...toggles("yaml")}>
            YAML
          </Button>
        )}
        <Button look="quiet" icon={List} {...toggles("events")}>
          Events
        </Button>
        <ShareButton />
        <ThemeButton />
      </nav>
    </header>
  );
}
