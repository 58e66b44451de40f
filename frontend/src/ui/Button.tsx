import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, ComponentProps } from "preact";
import { navigate } from "../router";

type Props = ComponentProps<"button"> & { icon?: LucideIcon; look?: "plain" | "primary" | "quiet" };

export function Button({ icon: Icon, look = "plain", children, ...rest }: Props) {
  return (
    <button type="button" class={`button ${look}`} {...rest}>
      {Icon && <Icon />}
      {children && <span>{children}</span>}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { label: string }) {
  return <Button look="quiet" aria-label={label} title={label} {...rest} />;
}

/** A link within the page: it needs no reload, and still opens in a new tab when asked to. */
export function Link(props: { href: string; class?: string; children: ComponentChildren }) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(props.href);
  };
  return <a {...props} onClick={follow} />;
}
