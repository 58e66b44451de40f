// Loaded on first use, as a chunk of its own. It imports nothing from the rest of the page.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
  type DecorationSet,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface Fault {
  message: string;
  line: number;
  column: number;
}

export interface Editing {
  placeholder: string;
  onChange: (text: string) => void;
  onSubmit: () => void;
}

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: "yaml-key" },
  { tag: tags.string, class: "yaml-string" },
  { tag: [tags.comment, tags.meta, tags.punctuation, tags.separator], class: "yaml-faint" },
]);

const markLine = StateEffect.define<number | null>();
const faultyLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const at = effects.find((effect) => effect.is(markLine))?.value;
    if (at === undefined) return marks.map(changes);
    return Decoration.set(at === null ? [] : Decoration.line({ class: "faulty-line" }).range(at));
  },
  provide: (field) => EditorView.decorations.from(field),
});

function editable({ placeholder: example, onChange, onSubmit }: Editing) {
  const submit = { key: "Mod-Enter", run: () => (onSubmit(), true) };
  return [
    lineNumbers(),
    highlightActiveLineGutter(),
    history(),
    indentUnit.of("  "),
    placeholder(example),
    faultyLine,
    keymap.of([submit, ...defaultKeymap, ...historyKeymap, indentWithTab]),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    }),
  ];
}

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, label: string, doc: string, editing?: Editing) {
    const nonce = document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? "";
    const extensions = [
      yaml(),
      syntaxHighlighting(colours),
      EditorView.cspNonce.of(nonce),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      editing ? editable(editing) : EditorState.readOnly.of(true),
    ];
    this.view = new EditorView({ parent, doc, extensions });
    if (editing) this.view.focus();
  }

  setText(text: string) {
    const { doc } = this.view.state;
    if (text !== doc.toString()) this.view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }

  mark(fault: Fault | null) {
    const { state } = this.view;
    if (!fault) {
      this.view.dispatch(setDiagnostics(state, []), { effects: markLine.of(null) });
      return;
    }
    const line = state.doc.line(Math.min(Math.max(fault.line, 1), state.doc.lines));
    const from = Math.min(line.from + fault.column - 1, line.to);
    const to = Math.min(from + 1, line.to);
    this.view.dispatch(setDiagnostics(state, [{ from, to, severity: "error", message: fault.message }]), {
      effects: [markLine.of(line.from), EditorView.scrollIntoView(from, { y: "center" })],
      selection: { anchor: from },
    });
    this.view.focus();
  }

  destroy() {
    this.view.destroy();
  }
}
