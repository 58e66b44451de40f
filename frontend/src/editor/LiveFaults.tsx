import { OctagonX } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Fault } from "../api/types";
import { useLoaded } from "../ui/hooks";
import type { Editor } from "./codemirror";

const TYPING_PAUSE_MS = 500;

export type Check = (text: string) => Promise<Fault[]>;

interface Props {
  editor: Editor;
  text: string;
  check: Check;
  /** What a refused submission already says. */
  told?: Fault | null;
}

/** Marks faults once typing pauses, and lists them, so that reading one needs no hover. */
export function LiveFaults({ editor, text, check, told }: Props) {
  const [pauses, setPauses] = useState(0);
  const [faults, setFaults] = useState<Fault[]>([]);
  useEffect(() => {
    const timer = setTimeout(() => setPauses((count) => count + 1), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  // A check that fails marks nothing: applying the text will say what is wrong.
  const { value: checked } = useLoaded(
    async () => ({ text, faults: text.trim() ? await check(text).catch(() => []) : [] }),
    pauses,
  );
  useEffect(() => {
    if (checked?.text !== text) return; // its lines may have moved since
    editor.mark(checked.faults);
    setFaults(checked.faults);
  }, [checked]);

  return (
    <div class="live-faults" role="group" aria-label="Faults in the text" aria-live="polite">
      {faults
        .filter(({ message }) => !told?.message.includes(message))
        .map((fault) => (
          <button onClick={() => editor.goTo(fault)}>
            <OctagonX class="bad" />
            <span>
              <b>Line {fault.line}:</b> {fault.message}
            </span>
          </button>
        ))}
    </div>
  );
}
