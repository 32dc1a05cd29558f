/** The parts of the playground that load when one of them is first used. */

// esbuild makes a chunk for each set of entry points that share a module. Importing all that the
// playground does keeps that set the same, so the script of every page is not split further.
import "../pages/uploads";
import "../saved/links";
import "./cell-list";

export { readNotebook } from "./ipynb-reader";
export { saveNotebook } from "./ipynb-writer";
export { refreshVariables } from "./variables";
