import type { TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { attempt } from "../ui/Notices";
import type { Shell } from "./shell";

export function Prompt({ shell }: { shell: Shell }) {
  const field = useRef<HTMLInputElement>(null);
  const [choices, setChoices] = useState<string[]>([]);
  /** How many lines back the arrows have gone, and what was being typed before they did. */
  const recalled = useRef({ back: 0, unfinished: "" });
  useLayoutEffect(() => field.current?.focus(), []);

  const enter = (input: HTMLInputElement) => {
    if (input.value.trim()) shell.enter(input.value.trim());
    input.value = "";
    recalled.current.back = 0;
  };
  const recall = (input: HTMLInputElement, step: number) => {
    const lines = shell.lines.value;
    const unfinished = recalled.current.back ? recalled.current.unfinished : input.value;
    const back = Math.max(0, Math.min(lines.length, recalled.current.back + step));
    recalled.current = { back, unfinished };
    input.value = lines[lines.length - back] ?? unfinished;
  };
  const complete = async (input: HTMLInputElement) => {
    const typed = input.value;
    const caret = input.selectionStart ?? typed.length;
    const completion = await shell.complete(typed.slice(0, caret));
    if (input.value !== typed) return;
    input.setRangeText(completion.text, 0, caret, "end");
    setChoices(completion.choices);
  };
  const onKey = (event: TargetedKeyboardEvent<HTMLInputElement>) => {
    const { key, currentTarget: input } = event;
    setChoices([]);
    if (key === "Enter") enter(input);
    else if (key === "ArrowUp") recall(input, 1);
    else if (key === "ArrowDown") recall(input, -1);
    // On an empty line Tab moves on as usual, so that the keyboard is never trapped here.
    else if (key === "Tab" && !event.shiftKey && input.value) void attempt(() => complete(input));
    else return;
    event.preventDefault();
  };

  return (
    <>
      <ul class="completions" aria-label="Completions" aria-live="polite">
        {choices.map((word) => (
          <li key={word}>{word}</li>
        ))}
      </ul>
      <label class="prompt">
        <span aria-hidden="true">$</span>
        <input
          ref={field}
          aria-label="Command"
          placeholder="kubectl get pods"
          autocomplete="off"
          autocapitalize="off"
          enterKeyHint="send"
          spellcheck={false}
          onKeyDown={onKey}
        />
      </label>
    </>
  );
}
