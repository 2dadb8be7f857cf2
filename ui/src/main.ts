import "@mantine/core/styles.layer.css";
import "@mantine/spotlight/styles.layer.css";
import "./theme.css";
import "./components/components.css";

import { connect } from "./executor/client";
import { updateSettings } from "./executor/settings";
import { language } from "./language";
import { translateShell } from "./tauri/shell";

async function open(): Promise<void> {
  document.documentElement.lang = language();
  // Each view of the settings reads them again, and shows any failure.
  updateSettings({ type: "settings" }).catch(() => undefined);
  await connect();
  void translateShell();
  // The executor answers while the screens' code is read, so the first drawing has all that it shows.
  const { mount } = await import("./app/mount");
  mount();
}

void open();
