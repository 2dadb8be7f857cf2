import { defineConfig } from "vite";

export default defineConfig({
  build: {
    reportCompressedSize: false,
    // The page is read from the app's own binary, where a chunk's size costs little.
    chunkSizeWarningLimit: 1024,
    rolldownOptions: {
      // The diff view can load either of two highlighters. It never asks for this one, which has megabytes of grammars.
      external: [/^(shiki|@shikijs)(\/|$)/],
      // "use client" in Mantine's modules matters only to a server.
      checks: { moduleLevelDirective: false },
    },
  },
});
