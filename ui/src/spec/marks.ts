/** The executor's marks on a document, drawn in the editor. They move with the text until it is saved and marked anew. */
import { StateEffect, StateField } from "@codemirror/state";
import type { Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { DecorationSet } from "@codemirror/view";
import { translate } from "../i18n/catalogue";
import type { Mark } from "../protocol";

class ReasonWidget extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("div"), { className: "mark-reason", textContent: this.text });
  }
}

function decorations(marks: Mark[], doc: Text): DecorationSet {
  const ranges = marks
    .filter(({ first_line }) => first_line <= doc.lines)
    .flatMap(({ first_line, last_line, text }) => {
      const { from } = doc.line(first_line);
      const { to } = doc.line(Math.min(last_line, doc.lines));
      const reason = Decoration.widget({ widget: new ReasonWidget(translate(text)), block: true, side: 1 }).range(to);
      return from < to ? [Decoration.mark({ class: "marked" }).range(from, to), reason] : [reason];
    });
  return Decoration.set(ranges, true);
}

export const setMarks = StateEffect.define<Mark[]>();

export const marksField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, sendAndSync) {
    const fresh = sendAndSync.effects.find((effect) => effect.is(setMarks));
    return fresh ? decorations(fresh.value, sendAndSync.newDoc) : marks.map(sendAndSync.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
