import { loadPyodide } from "./pyodide/pyodide.mjs";

const env = { MPLBACKEND: "agg" };
let loading;
let printed;

onmessage = async ({ data: { code, packages } }) => {
  try {
    // Packages that are named here download while Python starts.
    loading ??= loadPyodide({ packages, env, stdout: (line) => printed?.push(line) });
    const pyodide = await loading;
    printed = [];
    pyodide.runPython(code);
    postMessage(printed.join("\n"));
  } catch (error) {
    postMessage(String(error));
  }
};
