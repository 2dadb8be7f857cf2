import "@mantine/core/styles.layer.css";
import "@mantine/spotlight/styles.layer.css";
import "./theme.css";
import "./parts/parts.css";

import { MantineProvider } from "@mantine/core";
import { createRoot } from "react-dom/client";
import { connect } from "./executor/link";
import { language } from "./language";
import { App } from "./shell/App";
import { translateShell } from "./tauri/shell";
import { theme, variables } from "./theme";

connect();
void translateShell();
document.documentElement.lang = language();

const root = document.getElementById("root");
if (!root) throw new Error("the page has no root element");
createRoot(root).render(
  <MantineProvider theme={theme} cssVariablesResolver={variables} defaultColorScheme="auto">
    <App />
  </MantineProvider>,
);
