/** The code editor. It loads after the page, and takes the place of a cell's static code. */

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { completion } from "./completion";
import { highlighter } from "./highlighter";

const setErrorLine = StateEffect.define<number | undefined>();
const errorLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((effect) => effect.is(setErrorLine));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (!effect.value) return Decoration.none;
    const { from } = newDoc.line(Math.min(effect.value, newDoc.lines));
    return Decoration.set(Decoration.line({ class: "error-line" }).range(from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Tab indents once the reader has typed or clicked. Before that, and after Escape, it moves the focus. */
function tabbing(): Extension {
  let isEditing = false;
  const editing = (now: boolean) => () => {
    isEditing = now;
  };
  return [
    EditorView.domEventObservers({
      pointerup: editing(true),
      blur: editing(false),
      keydown({ key }) {
        if (!["Tab", "Shift", "Control", "Alt", "Meta"].includes(key)) isEditing = key !== "Escape";
      },
    }),
    keymap.of([
      {
        key: "Tab",
        run: (view) => isEditing && indentMore(view),
        shift: (view) => isEditing && indentLess(view),
      },
    ]),
  ];
}

export interface Options {
  code: string;
  label: string;
  onChange(code: string): void;
  onRun(): void;
  namesURL: string | undefined;
}

/** A place in the code's box, in pixels from its top left corner. */
export type Point = { x: number; y: number };

export class Editor {
  readonly view: EditorView;

  constructor({ code, label, onChange, onRun, namesURL }: Options) {
    const run = () => {
      onRun();
      return true;
    };
    this.view = new EditorView({
      doc: code,
      extensions: [
        keymap.of(["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run }))),
        namesURL ? completion(namesURL) : [],
        tabbing(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        [pythonLanguage, syntaxHighlighting(highlighter), indentUnit.of("    "), indentOnInput()],
        [history(), bracketMatching(), lineNumbers(), errorLine],
        EditorView.contentAttributes.of({
          "aria-label": label,
          "aria-describedby": "editor-keys",
          tabindex: "0",
        }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) onChange(update.state.doc.toString());
        }),
      ],
    });
  }

  setCode(code: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: code } });
  }

  markError(line: number | undefined): void {
    this.view.dispatch({ effects: setErrorLine.of(line) });
  }

  /** Take the place of the static code, scrolled as far as that was. */
  replace(listing: HTMLElement): void {
    const { scrollLeft } = listing;
    listing.replaceWith(this.view.dom);
    this.view.scrollDOM.scrollLeft = scrollLeft;
  }

  focusAt(point: Point | undefined): void {
    const { left, top } = this.view.dom.getBoundingClientRect();
    const anchor = point && this.view.posAtCoords({ x: left + point.x, y: top + point.y }, false);
    this.view.focus();
    if (anchor !== undefined) this.view.dispatch({ selection: { anchor } });
    if (point) this.view.contentDOM.dispatchEvent(new Event("pointerup"));
  }
}
