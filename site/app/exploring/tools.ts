/** Repeat and Step. This loads on first use. */

import styles from "./tools.late.css";

document.head.appendChild(document.createElement("style")).append(styles);

export { repeat } from "./repeat";
export { step } from "./step";
