/** The dialog that gives a cell's iframe snippet, with a preview. */

import { button, element, find } from "../dom";
import { gettext, messageLanguage } from "../language";
import { fragmentOf } from "./address";
import styles from "./dialog.late.css";
import { fingerprint } from "./fingerprint";
import { headingOf, textOf, visibleExamples } from "./lesson";

/** In pixels. A frame cannot grow by itself, so it gets room for an answer and a verdict. */
const SPARE_HEIGHT = { example: 30, exercise: 200 };
const TALLEST = 1200;
/** What the builder makes from the code of an example that its author has not named. */
const AUTOMATIC_ID = /\/[0-9a-f]{8}-*$/;

export interface Subject {
  section: HTMLElement;
  /** The code of each cell in the page as the course has it, without the reader's edits. */
  codes: Map<HTMLElement, string>;
  /** The folder that the site is served from. */
  home: URL;
}

document.head.append(element("style", {}, styles));

function fingerprintOf({ section, codes }: Subject): string | undefined {
  if (!AUTOMATIC_ID.test(section.dataset.cell ?? "")) return undefined;
  const codeOf = (cell: HTMLElement) => codes.get(cell) ?? "";
  const others = visibleExamples().filter((other) => other !== section);
  return fingerprint(codeOf(section), others.map(codeOf));
}

function snippet(src: string, title: string, height: number): string {
  const style = "max-width:730px;border:1px solid #8886;border-radius:8px";
  return element("iframe", { src, title, width: "100%", height, loading: "lazy", style }).outerHTML;
}

export function showEmbedDialog(subject: Subject): void {
  const { section, home } = subject;
  const isExercise = "exercise" in section.dataset;
  const name = textOf(headingOf(section));
  const title = isExercise
    ? gettext("Exercise: {name}", { name })
    : gettext("Example: {name}", { name });
  const address = { embed: section.dataset.cell ?? "", like: fingerprintOf(subject) };
  const spare = SPARE_HEIGHT[isExercise ? "exercise" : "example"];
  let height = section.offsetHeight + 80; // An estimate, until the preview reports its own.

  const themes = {
    "": gettext("Automatic"),
    light: gettext("Light"),
    dark: gettext("Dark"),
  };
  const theme = element(
    "select",
    {},
    ...Object.entries(themes).map(([value, label]) => new Option(label, value)),
  );
  const code = element("textarea", {
    readonly: true,
    rows: 4,
    dir: "ltr",
    "aria-label": gettext("HTML to paste"),
  });
  const status = element("span", { role: "status" });
  const preview = element("div", { class: "preview", inert: true });
  const url = () =>
    new URL(`embed-cell.html${fragmentOf({ ...address, theme: theme.value })}`, home).href;

  function showCode(): void {
    code.value = snippet(url(), title, Math.min(TALLEST, Math.ceil((height + spare) / 10) * 10));
  }

  function showPreview(): void {
    showCode();
    status.textContent = "";
    preview.replaceChildren(element("iframe", { src: url(), title, height }));
  }

  function resize({ source, data }: MessageEvent): void {
    const frame = find<HTMLIFrameElement>("iframe", preview);
    if (source !== frame.contentWindow || typeof data !== "string") return;
    height = JSON.parse(data).height;
    frame.height = String(height);
    showCode();
  }

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = gettext("Copied.");
    } catch {
      code.select();
      status.textContent = gettext("This browser would not copy it. Copy the selected text.");
    }
  }

  const copyCode = button(gettext("Copy the HTML"), () => copy(code.value));
  Object.assign(copyCode, { className: "primary", autofocus: true });
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(home.hostname);
  const advice = isLocal
    ? gettext("This address works only on your computer. Copy the HTML from the published course.")
    : gettext("Paste this into a course platform, a blog or slides.");
  const dialog: HTMLDialogElement = element(
    "dialog",
    { class: "embed-dialog", "aria-labelledby": "embed-title", lang: messageLanguage() },
    element(
      "header",
      {},
      element(
        "h2",
        { id: "embed-title" },
        isExercise ? gettext("Embed this exercise") : gettext("Embed this example"),
      ),
      button(gettext("Close"), () => dialog.close()),
    ),
    element("p", {}, advice),
    code,
    element(
      "div",
      { class: "actions" },
      copyCode,
      button(gettext("Copy only the address"), () => copy(url())),
      status,
      element("label", {}, gettext("Theme"), theme),
    ),
    preview,
  );
  theme.onchange = showPreview;
  code.onfocus = () => code.select();
  dialog.onclose = () => {
    removeEventListener("message", resize);
    dialog.remove();
  };
  addEventListener("message", resize);
  showPreview();
  document.body.appendChild(dialog).showModal();
}
