// What every bundle has in common.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { trim } from "./app/pyodide/trim.mjs";

/** Keep only KaTeX's WOFF2 fonts, and inline those that nearly every formula needs. */
const fonts = {
  name: "fonts",
  setup(bundler) {
    bundler.onLoad({ filter: /katex\.css$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/(format\("woff2"\)),[^;]*/g, "$1"),
      loader: "css",
    }));
    const inlined = /KaTeX_(Main-Regular|Math-Italic|Size\d-Regular)\.woff2$/;
    bundler.onLoad({ filter: inlined }, ({ path }) => ({
      contents: readFileSync(path),
      loader: "dataurl",
    }));
  },
};

const trimmed = {
  name: "trimmed",
  setup(bundler) {
    bundler.onLoad({ filter: /pyodide\.asm\.mjs$/ }, async ({ path }) => {
      const [script, wanted] = [path, app("pyodide/emscripten.ts")].map((file) =>
        readFileSync(file, "utf8"),
      );
      return { contents: await trim(script, wanted, transform) };
    });
  },
};

export const app = (path) => join(import.meta.dirname, "app", path);
export const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
  external: ["node:*", "ws"],
  plugins: [fonts, trimmed],
  define: { "process.env.NODE_ENV": '"production"' },
};
