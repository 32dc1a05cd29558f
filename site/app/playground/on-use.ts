/** The parts of the playground that load when one of them is first used. */

// Without this the bundler would cut the script of every page up by what these parts import.
import "../pages/playground";

export { readNotebook } from "./ipynb-reader";
export { saveNotebook } from "./ipynb-writer";
export { refreshVariables } from "./variables";
