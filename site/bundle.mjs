// Bundle the app folder beside this file. Usage: node bundle.mjs OUTPUT

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { app, common } from "./bundling.mjs";

const output = process.argv[2];

const single = (entry, name, more = {}) =>
  build({
    ...common,
    entryPoints: [app(entry)],
    outfile: join(output, name),
    format: "iife",
    ...more,
  });

await single("python/bootstrap.ts", "bootstrap.js");
const bootstrap = { BOOTSTRAP: JSON.stringify(readFileSync(join(output, "bootstrap.js"), "utf8")) };

/**
 * esbuild makes a chunk for each set of entry points that share code. If every module imports
 * main.ts, all that a page needs at its start is one chunk, and not a dozen requests.
 */
const oneFirstChunk = {
  name: "one-first-chunk",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, "utf8")}\nimport ${JSON.stringify(app("main.ts"))};`,
      loader: "ts",
    }));
  },
};

const inChunks = (entries, more = {}) =>
  build({
    ...common,
    entryPoints: entries.map(app),
    outdir: join(output, "public"),
    splitting: true,
    entryNames: "[name]-[hash]",
    loader: { ".woff2": "file", ".late.css": "text", ".py": "text" },
    ...more,
  });

const published = await Promise.all([
  inChunks(
    [
      "main.ts",
      "styles/site.css",
      "styles/maths.css",
      "styles/markup.css",
      "styles/playground.css",
    ],
    { plugins: [...common.plugins, oneFirstChunk] },
  ),
  // If it shared chunks with main.ts, every page would have twice as many scripts to fetch.
  inChunks(["class/class-view.ts", "class/class-view.css"]),
  build({
    ...common,
    entryPoints: [app("embed/isolate.ts")],
    outdir: join(output, "public"),
    format: "iife",
    entryNames: "[name]-[hash]",
    loader: { ".late.css": "text" },
  }),
  single("early.ts", "early.js", { define: bootstrap }),
  single("python/worker.ts", "worker.js"),
  single("python/unpack.ts", "unpack.js"),
  single("offline/service-worker.ts", "service-worker.js"),
  single("preview.ts", "preview.js"),
  single("embed/forward.ts", "forward.js"),
]);
await build({
  ...common,
  entryPoints: [app("builder/main.ts")],
  outdir: join(output, "builder"),
  outExtension: { ".js": ".mjs" },
  platform: "node",
  splitting: true,
  external: [...common.external, "canvas"],
  banner: {
    js: "const require=process.getBuiltinModule('module').createRequire(import.meta.url);",
  },
});

// For each source that starts a chunk: its published name, then the chunks that it imports.
const contents = {};
const outputs = Object.assign({}, ...published.slice(0, 3).map(({ metafile }) => metafile.outputs));
const withImports = (path) => [
  basename(path),
  ...outputs[path].imports
    .filter(({ kind }) => kind === "import-statement")
    .flatMap((found) => withImports(found.path)),
];
for (const [path, { entryPoint }] of Object.entries(outputs)) {
  if (entryPoint) contents[basename(entryPoint)] = [...new Set(withImports(path))];
}
contents["main.ts"].shift(); // Its own file does nothing but import the first chunk.
writeFileSync(join(output, "contents.json"), JSON.stringify(contents));

// The sources of each script that may hold messages. A translated site starts it with theirs.
const sources = {};
for (const [path, { inputs }] of published.flatMap(({ metafile }) =>
  Object.entries(metafile.outputs),
)) {
  const own = Object.keys(inputs).filter((input) => /^app\/.*\.ts$/.test(input));
  const name = relative(output, resolve(import.meta.dirname, path));
  if (own.length && /^(public|worker)/.test(name))
    sources[name] = own.map((input) => `site/${input}`);
}
writeFileSync(join(output, "sources.json"), JSON.stringify(sources));

// The licence of every package that is published. A "(disabled)" input is one left out of browsers.
const inputs = published.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = inputs.flatMap(
  (path) => path.match(/^(?!\(disabled).*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const notices = [...new Set(packages)].sort().map((path) => {
  const folder = join(import.meta.dirname, path);
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return { name, version, license, text: file ? readFileSync(join(folder, file), "utf8") : "" };
});
writeFileSync(join(output, "notices.json"), JSON.stringify(notices));
