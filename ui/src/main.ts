import "@mantine/core/styles.layer.css";
import "@mantine/spotlight/styles.layer.css";
import "./theme.css";
import "./components/components.css";

import { connect } from "./executor/client";
import { READ_SETTINGS, updateSettings } from "./executor/settings";
import { loadCatalogue } from "./i18n/catalogue";
import { language } from "./i18n/language";
import { setLanguage, tauriTransport } from "./tauri/shell";

async function start(): Promise<void> {
  document.documentElement.lang = language();
  const ready = Promise.all([connect(tauriTransport), loadCatalogue(language())]);
  // A component that shows the settings fetches them again, and shows any failure.
  updateSettings(READ_SETTINGS).catch(() => undefined);
  await ready;
  void setLanguage(language());
  // The executor answers while the screens' code loads, so the first frame has all its data.
  const { mount } = await import("./app/mount");
  mount();
}

void start();
