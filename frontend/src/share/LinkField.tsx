import { CopyButton } from "../ui/Copy";

export function LinkField({ label, hint, link }: { label: string; hint: string; link: string }) {
  return (
    <div class="link-field">
      <p>
        <b>{label}</b> <span class="hint">{hint}</span>
      </p>
      <input
        readOnly
        aria-label={label}
        value={link}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <CopyButton text={link} what={label.toLowerCase()} />
    </div>
  );
}
