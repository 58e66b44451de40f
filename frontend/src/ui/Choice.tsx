import { useId } from "preact/hooks";

interface Props<T> {
  label: string;
  options: readonly (readonly [value: T, text: string])[];
  value: T;
  onChoose: (value: T) => void;
}

/** A row of radio buttons drawn as one control. */
export function Choice<T>({ label, options, value, onChoose }: Props<T>) {
  const group = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input type="radio" name={group} checked={option === value} onChange={() => onChoose(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}
