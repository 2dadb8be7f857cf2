import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";
import { FailureNotice } from "./Notice";

const html = (text: string): string => renderToStaticMarkup(<Markdown text={text} />);

test("HTML in Markdown shows as the text that it is", () => {
  const page = html("<script>alert(1)</script>\n\nA <img src=x onerror=alert(1)> in a line");
  expect(page).not.toMatch(/<(script|img)/);
  expect(page).toContain("&lt;script&gt;alert(1)&lt;/script&gt;");
  expect(page).toContain("&lt;img src=x onerror=alert(1)&gt;");
});

test("no image is loaded and no link leads anywhere, however it is written", () => {
  const page = html(
    "![a chart](https://example.com/a.png) ![b][r] [site](https://example.com) <https://example.com> www.example.com [x](javascript:alert(1)) note[^1]\n\n[r]: https://example.com/b.png\n[^1]: text",
  );
  expect(page).not.toMatch(/<(a|img|link)\b|href=|src=/);
  expect(page).toContain("[image: a chart]");
  expect(page).toContain(">site<");
});

test("tables, task lists and entities are drawn", () => {
  const page = html("| a |\n|---|\n| R&amp;D |\n\n- [x] done");
  expect(page).toContain("<td>R&amp;D</td>");
  expect(page).toContain('type="checkbox"');
});

test("a failure shows its message, place and hint as text, and leaves a file's name as it is", () => {
  const failure = { code: "bad_input", message: "prd.md holds <b>", place: "<i>.json:8", hint: "remove <u>" } as const;
  const page = renderToStaticMarkup(<FailureNotice failure={failure} />);
  for (const part of ["prd.md holds &lt;b&gt;", "&lt;i&gt;.json:8", "Remove &lt;u&gt;"]) expect(page).toContain(part);
});
