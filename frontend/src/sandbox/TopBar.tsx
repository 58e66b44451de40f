import {
  Eye,
  FileCode,
  FlaskConical,
  FolderInput,
  History,
  List,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from "lucide-preact";
import type { Shell } from "../console/shell";
import { AddButton } from "../forms/AddButton";
import { panel, show, type Tool } from "../router";
import { useSession } from "../session/session";
import { Brand, ThemeButton } from "../ui/Brand";
import { Button } from "../ui/Button";
import { ShareButton } from "./Share";

export function TopBar({ title, shell }: { title: string; shell: Shell }) {
  const { canEdit } = useSession().info;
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
        {canEdit && <AddButton />}
        {canEdit && <ToolButton tool="yaml" icon={FileCode} label="YAML" />}
        {canEdit && <ToolButton tool="import" icon={FolderInput} label="Import" />}
        <Button
          id="console-button"
          look="quiet"
          icon={SquareTerminal}
          aria-pressed={shell.open.value}
          onClick={() => (shell.open.value = !shell.open.value)}
        >
          Console
        </Button>
        <hr />
        <ToolButton tool="advice" icon={Wrench} label="Advice" />
        <ToolButton tool="what-if" icon={FlaskConical} label="What if" />
        <ToolButton tool="history" icon={History} label="History" />
        <ToolButton tool="events" icon={List} label="Events" />
        <hr />
      </nav>
      <div class="top-end">
        <ShareButton />
        <ThemeButton />
      </div>
    </header>
  );
}

function ToolButton({ tool, icon, label }: { tool: Tool; icon: LucideIcon; label: string }) {
  const open = panel.value === tool;
  return (
    <Button look="quiet" icon={icon} aria-pressed={open} onClick={() => show(open ? null : tool)}>
      {label}
    </Button>
  );
}
