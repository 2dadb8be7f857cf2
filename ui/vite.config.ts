import { defineConfig } from "vite";

export default defineConfig({
  // The web view's content security policy admits no data: address, so no font may be inlined.
  build: { assetsInlineLimit: 0, reportCompressedSize: false },
});
