import {
  ExternalLink,
  Eye,
  GraduationCap,
  X,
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
import type { Lesson } from "../lesson/lesson";
import { ShareButton } from "../share/Share";
import { panel, present, sandboxPath, show, type Tool } from "../router";
import { useSession } from "../session/session";
import { Brand, ThemeButton } from "../ui/Brand";
import { Button } from "../ui/Button";
import { AddButton } from "../forms/AddButton";

export function TopBar({ title, shell, lesson }: { title: string; shell: Shell; lesson?: Lesson }) {
  const { info, classroom } = useSession();
  const { canEdit } = info;
  const students = classroom.value?.students;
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
        {canEdit && (
          <ToolButton tool="class" icon={GraduationCap} label={students ? `Teach (${students})` : "Teach"} />
        )}
        <ShareButton lesson={lesson} />
        <ThemeButton />
      </div>
    </header>
  );
}

export function PresenterBar({ title }: { title: string }) {
  return (
    <header class="top-bar">
      <Brand />
      <p class="sandbox-title clip">{title}</p>
      <div class="top-end">
        <Button look="quiet" icon={X} title="Escape" onClick={() => present(false)}>
          Stop presenting
        </Button>
        <ThemeButton />
      </div>
    </header>
  );
}

export function EmbeddedBar({ title }: { title: string }) {
  const { id, token } = useSession().client;
  return (
    <header class="top-bar">
      <b class="clip">{title}</b>
      <div class="top-end">
        <a class="button quiet" href={sandboxPath(id, token)} target="_blank" rel="noreferrer">
          <ExternalLink />
          <span>Open in kubesandbox</span>
        </a>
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
