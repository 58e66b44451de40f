import { effect } from "@preact/signals";
import { Contrast } from "lucide-preact";
import { stored } from "../storage";
import { IconButton, Link } from "./Button";

export function Brand() {
  return (
    <Link class="brand" href="/">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <rect x="1" y="3" width="11" height="8" rx="2" fill="var(--guaranteed)" />
        <rect x="13.5" y="3" width="5.5" height="8" rx="2" fill="var(--best-effort)" />
        <rect x="1" y="13" width="15" height="8" rx="2" fill="var(--burstable)" />
        <rect x="21" y="1" width="2" height="22" rx="1" fill="var(--alarm)" />
      </svg>
      <span>kubesandbox</span>
    </Link>
  );
}

const theme = stored<"light" | "dark" | null>("theme", null);
effect(() => {
  if (theme.value) document.documentElement.dataset.theme = theme.value;
});

export function ThemeButton() {
  const flip = () => {
    const dark = theme.value ? theme.value === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    theme.value = dark ? "light" : "dark";
  };
  return <IconButton icon={Contrast} label="Switch between light and dark" onClick={flip} />;
}
