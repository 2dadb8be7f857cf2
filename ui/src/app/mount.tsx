import { MantineProvider } from "@mantine/core";
import { createRoot } from "react-dom/client";
import { theme, variables } from "../theme";
import { App } from "./App";

export function mount(): void {
  const root = document.getElementById("root");
  if (!root) throw new Error("the page has no root element");
  createRoot(root).render(
    <MantineProvider theme={theme} cssVariablesResolver={variables} defaultColorScheme="auto">
      <App />
    </MantineProvider>,
  );
}
