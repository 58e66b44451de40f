import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";

interface Props {
  label: string;
  icon: LucideIcon;
  title: string;
  /** Without it, the button is one of the small ones in a panel. */
  look?: "primary" | "quiet";
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button that opens a form in a dialog. */
export function FormButton({ label, title, children, ...button }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} data-small={!button.look} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
