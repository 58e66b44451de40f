// Loaded on first use, as a chunk of its own. It imports only types from the rest of the page.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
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
import type { Fault, Vocabulary } from "../api/types";
import { completeManifests } from "./completion";

export interface Editing {
  placeholder: string;
  onChange: (text: string) => void;
  onSubmit: () => void;
  /** Given for manifests, which are then completed. */
  vocabulary?: () => Promise<Vocabulary>;
}

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: "yaml-key" },
  { tag: tags.string, class: "yaml-string" },
  { tag: [tags.comment, tags.meta, tags.punctuation, tags.separator], class: "yaml-faint" },
]);

const markLines = StateEffect.define<number[]>();
const faultyLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const starts = effects.find((effect) => effect.is(markLines))?.value;
    if (!starts) return marks.map(changes);
    return Decoration.set(
      starts.map((at) => Decoration.line({ class: "faulty-line" }).range(at)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

function editable({ placeholder: example, onChange, onSubmit, vocabulary }: Editing) {
  const submit = { key: "Mod-Enter", run: () => (onSubmit(), true) };
  return [
    lineNumbers(),
    highlightActiveLineGutter(),
    history(),
    indentUnit.of("  "),
    placeholder(example),
    faultyLines,
    vocabulary ? autocompletion({ override: [completeManifests(vocabulary)], icons: false }) : [],
    keymap.of([
      submit,
      { key: "Tab", run: acceptCompletion },
      ...defaultKeymap,
      ...historyKeymap,
      indentWithTab,
    ]),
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
      // Left to type over a selection itself, Chrome writes an inline style, which the policy forbids.
      EditorView.domEventHandlers({
        beforeinput({ inputType, data }, view) {
          const { state } = view;
          if (inputType !== "insertText" || !data || state.selection.main.empty || state.readOnly)
            return false;
          view.dispatch(state.replaceSelection(data), { userEvent: "input.type" });
          return true;
        },
      }),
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

  mark(faults: Fault[]) {
    const spans = faults.map((fault) => ({ ...this.spanOf(fault), message: fault.message }));
    const diagnostics = spans.map((span) => ({ ...span, severity: "error" as const }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics), {
      effects: markLines.of([...new Set(spans.map(({ from }) => this.view.state.doc.lineAt(from).from))]),
    });
  }

  goTo(fault: Fault) {
    const { from } = this.spanOf(fault);
    this.view.dispatch({
      effects: EditorView.scrollIntoView(from, { y: "center" }),
      selection: { anchor: from },
    });
    this.view.focus();
  }

  /** The word at a fault's place, or else its one character. */
  private spanOf({ line, column }: Fault) {
    const { doc } = this.view.state;
    const { from: start, to: end } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    const from = Math.min(start + column - 1, end);
    const length = /^[\w./-]+/.exec(doc.sliceString(from, end))?.[0].length ?? 1;
    return { from, to: Math.min(from + length, end) };
  }

  destroy() {
    this.view.destroy();
  }
}
