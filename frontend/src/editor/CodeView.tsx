import "./editor.css";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Fault } from "../api/types";
import { Alarm, Loading } from "../ui/Text";
import type { Editing, Editor } from "./codemirror";
import { LiveFaults, type Check } from "./LiveFaults";

interface Props {
  label: string;
  text: string;
  fault?: Fault | null;
  /** Without it the text is read-only. */
  editing?: Editing;
  /** With it, faults are marked while the user types. */
  check?: Check;
}

export function CodeView(props: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [editor, setEditor] = useState<Editor | null>(null);
  const [failed, setFailed] = useState(false);

  useEffect(() => {
    void import("./codemirror").then(
      ({ Editor }) => {
        if (!parent.current) return;
        const { label, text, editing } = latest.current;
        const onSubmit = () => latest.current.editing?.onSubmit();
        setEditor(new Editor(parent.current, label, text, editing && { ...editing, onSubmit }));
      },
      () => setFailed(true),
    );
  }, []);
  useEffect(() => () => editor?.destroy(), [editor]);
  // Typed text flows out of the editor only: writing it back could undo the keys pressed since.
  useEffect(() => {
    if (!props.editing) editor?.setText(props.text);
  }, [editor, props.text]);
  useEffect(() => {
    if (!props.check) editor?.mark(props.fault ? [props.fault] : []);
    if (props.fault) editor?.goTo(props.fault);
  }, [editor, props.fault]);

  return (
    <>
      {failed && <Alarm>The editor did not load. Reload the page to try again.</Alarm>}
      {!editor && !failed && <Loading>Loading the editor</Loading>}
      <div class="code" ref={parent} />
      {editor && props.check && (
        <LiveFaults editor={editor} text={props.text} check={props.check} told={props.fault} />
      )}
    </>
  );
}
