import { MantineProvider } from "@mantine/core";
import type { ReactNode } from "react";
import { renderToStaticMarkup } from "react-dom/server";

/** The text that is drawn, with a bar between elements. */
export function words(content: ReactNode): string {
  const page = renderToStaticMarkup(<MantineProvider>{content}</MantineProvider>);
  return page.replaceAll(/<style.*?<\/style>/gs, "").replaceAll(/(<[^>]*>)+/g, "|");
}
