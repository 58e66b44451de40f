interface Props {
  on: boolean;
  disabled?: boolean;
  onFlip: (on: boolean) => void;
  children: string;
}

/** Turns on something that this sandbox can do and a real cluster cannot, and says so. */
export function NotStockSwitch({ on, disabled, onFlip, children }: Props) {
  return (
    <label class="switch">
      <input type="checkbox" role="switch" checked={on} disabled={disabled} onChange={() => onFlip(!on)} />
      {children} <span class="hint">not stock Kubernetes</span>
    </label>
  );
}
