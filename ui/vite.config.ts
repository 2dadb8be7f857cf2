import { transform } from "lightningcss";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

const MANTINE_CLASS = /\bm_[0-9a-f]+/g;

/** Mantine's sheet styles over a hundred components, and the page would read all of it at each start. */
const onlyUsedStyles: Plugin = {
  name: "only-used-styles",
  enforce: "post",
  generateBundle(_, bundle): void {
    const files = Object.values(bundle);
    const used = new Set(files.flatMap((file) => (file.type === "chunk" && file.code.match(MANTINE_CLASS)) || []));
    for (const file of files) {
      if (file.type !== "asset" || !file.fileName.endsWith(".css")) continue;
      const code = Buffer.from(file.source);
      const unusedSymbols = code
        .toString()
        .match(MANTINE_CLASS)
        ?.filter((name) => !used.has(name));
      file.source = transform({ filename: file.fileName, code, unusedSymbols, minify: true }).code;
    }
  },
};

/** The screens' code may run only once the catalogue is there, but it can be fetched from the first moment. */
const preloadScreens: Plugin = {
  name: "preload-screens",
  apply: "build",
  transformIndexHtml: (_, { bundle = {} }) =>
    Object.values(bundle)
      .filter((file) => file.type === "chunk" && file.name === "mount")
      .map(({ fileName }) => ({
        tag: "link",
        attrs: { rel: "modulepreload", crossorigin: true, href: `/${fileName}` },
        injectTo: "head",
      })),
};

export default defineConfig({
  plugins: [onlyUsedStyles, preloadScreens],
  test: { setupFiles: "test/setup.ts" },
  build: {
    reportCompressedSize: false,
    // Screens share classes, so their styles cannot come and go with their code.
    cssCodeSplit: false,
    // The page is read from the app's own binary, where a chunk's size costs little.
    chunkSizeWarningLimit: 1024,
    rolldownOptions: {
      // The diff view can load either of two highlighters. It never asks for this one, which has megabytes of grammars.
      external: [/^(shiki|@shikijs)(\/|$)/],
      // One character past Latin-1 has WebKit hold a whole script at two bytes a character.
      output: { charset: "ascii" },
      // "use client" in Mantine's modules matters only to a server.
      checks: { moduleLevelDirective: false },
    },
  },
});
