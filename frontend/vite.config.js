import { defineConfig } from "vite";

export default defineConfig({
  // Relative, so that lazy chunks and fonts load from wherever Django serves static files.
  base: "./",
  build: {
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    modulePreload: false,
    rolldownOptions: {
      input: "src/main.tsx",
      output: {
        entryFileNames: "app.js",
        chunkFileNames: "[name]-[hash].js",
        assetFileNames: ({ names }) => (names[0].endsWith(".css") ? "app.css" : "[name]-[hash][extname]"),
      },
    },
  },
});
