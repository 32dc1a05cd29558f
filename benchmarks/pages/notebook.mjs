// Run cells in stock Pyodide. Usage: node notebook.mjs PYODIDE_FOLDER JSON

import { pathToFileURL } from "node:url";

const [folder, job] = process.argv.slice(2);
const { packages, cells } = JSON.parse(job);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const pyodide = await loadPyodide({ packages, env: { MPLBACKEND: "agg" } });
for (const code of cells) pyodide.runPython(code);
