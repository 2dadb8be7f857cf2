import { ActionIcon, Button, Drawer, Modal, createTheme } from "@mantine/core";
import type { CSSVariablesResolver } from "@mantine/core";
import { t } from "./i18n/catalogue";

const overlay = {
  closeButtonProps: { "aria-label": t("ui-common-close") },
  overlayProps: { color: "#070b16", backgroundOpacity: 0.45 },
};

export const theme = createTheme({
  fontFamily: "var(--sans)",
  fontFamilyMonospace: "var(--mono)",
  fontSizes: { xs: "12px", sm: "13px", md: "13.5px", lg: "15px", xl: "18px" },
  defaultRadius: 7,
  primaryShade: 8,
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Button: Button.extend({ defaultProps: { variant: "default" } }),
    ActionIcon: ActionIcon.extend({ defaultProps: { variant: "subtle" } }),
    Modal: Modal.extend({ defaultProps: { ...overlay, centered: true } }),
    Drawer: Drawer.extend({ defaultProps: overlay }),
  },
});

// The palette in theme.css already follows the scheme, so both schemes point at it.
const palette = {
  "--mantine-color-body": "var(--panel)",
  "--mantine-color-text": "var(--text)",
  "--mantine-color-dimmed": "var(--muted)",
  "--mantine-color-placeholder": "var(--faint)",
  "--mantine-color-error": "var(--red)",
  "--mantine-color-default": "var(--raised)",
  "--mantine-color-default-hover": "var(--hover)",
  "--mantine-color-default-color": "var(--text)",
  "--mantine-color-default-border": "var(--edge)",
  "--mantine-color-disabled": "var(--hover)",
  "--mantine-color-disabled-color": "var(--faint)",
};

export const variables: CSSVariablesResolver = () => ({ variables: {}, light: palette, dark: palette });
