import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownLanguage } from "@codemirror/lang-markdown";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";
import type { Mark } from "../protocol";
import { marksField, setMarks } from "./marks";

interface EditorProps {
  text: string;
  /** The line to scroll to; a new object scrolls again. */
  target: { line: number } | null;
  marks: Mark[];
  /** Without it, the text is the PRD, which is only read. */
  onChange?(text: string): void;
}

const fromOutside = Annotation.define<boolean>();

const EXTENSIONS = [
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  markdownLanguage,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.heading, color: "var(--blue)", fontWeight: "650" },
      { tag: tags.strong, fontWeight: "700" },
      { tag: tags.emphasis, fontStyle: "italic" },
      { tag: tags.monospace, color: "var(--green)" },
      { tag: [tags.processingInstruction, tags.url, tags.quote], color: "var(--muted)" },
    ]),
  ),
  EditorView.lineWrapping,
  marksField,
  EditorView.theme({
    "&": { height: "100%", fontSize: "12.5px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.7" },
    ".cm-content": { padding: "22px 18px", caretColor: "var(--text)" },
  }),
];

export default function Editor({ text, marks, target, onChange }: EditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent((typed: string) => onChange?.(typed));
  const readOnly = !onChange;
  const firstText = useEffectEvent(() => text);

  useEffect(() => {
    const typing = EditorView.updateListener.of((update) => {
      const typed = update.docChanged && !update.transactions.some((each) => each.annotation(fromOutside));
      if (typed) changed(update.state.doc.toString());
    });
    const editor = new EditorView({
      doc: firstText(),
      extensions: [
        EXTENSIONS,
        typing,
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({
          "aria-label": readOnly ? t("ui-spec-prd-in-markdown") : t("ui-spec-spec-in-markdown"),
          "data-testid": readOnly ? "prd-editor" : "spec-editor",
          tabindex: "0",
        }),
      ],
      parent: host.current ?? undefined,
    });
    view.current = editor;
    return () => editor.destroy();
  }, [readOnly]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.eq(editor.state.toText(text))) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: text },
      annotations: fromOutside.of(true),
    });
  }, [text]);

  useEffect(() => view.current?.dispatch({ effects: setMarks.of(marks) }), [marks]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !target) return;
    const { from } = editor.state.doc.line(Math.min(target.line, editor.state.doc.lines));
    editor.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 16 }),
    });
  }, [target]);

  return <div ref={host} className="editor" />;
}
