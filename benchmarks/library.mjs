// Run library.py in Pyodide: node library.mjs PYODIDE_FOLDER PYCORE_FOLDER
// Pyodide's time.process_time is the wall clock, so it is replaced with Node's processor time.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pyodideFolder, pycore] = process.argv.slice(2);
const shared = process.env.LIKELAB_SHARED;
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`));
const pyodide = await loadPyodide({
  env: { PYTHONDONTWRITEBYTECODE: "1", ...(shared && { LIKELAB_SHARED: "/shared" }) },
});
pyodide.mountNodeFS("/home/pyodide/pycore", pycore);
if (shared) pyodide.mountNodeFS("/shared", shared);
pyodide.pyimport("time").process_time = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
};
pyodide.runPython(readFileSync(new URL("library.py", import.meta.url), "utf8"));
