/** Small helpers for making and finding elements. Strings always go in as text. */

import { formatNumber, gettext } from "./language";

type Tags = HTMLElementTagNameMap;
type Attributes = Record<string, string | number | boolean>;

export function element<Tag extends keyof Tags>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) made.setAttribute(name, value === true ? "" : String(value));
  }
  made.append(...children);
  return made;
}

export function button(label: string, act: () => unknown): HTMLButtonElement {
  const made = element("button", { type: "button" }, label);
  made.onclick = act;
  return made;
}

export function find<Found extends HTMLElement>(selector: string, within?: ParentNode): Found {
  const found = (within ?? document).querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export function findAll<Found extends HTMLElement>(selector: string, within?: ParentNode): Found[] {
  return [...(within ?? document).querySelectorAll<Found>(selector)];
}

/** Text in which `backticks` mark code. */
export function withCode(text: string): (Node | string)[] {
  return text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Call `take` with the files that are picked in `input` or dropped anywhere on the page. */
export function onFiles(input: HTMLInputElement, take: (files: File[]) => unknown): void {
  input.onchange = () => {
    take([...(input.files ?? [])]);
    input.value = "";
  };
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  const drop = (event: DragEvent) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation(); // The editor would paste the file in.
    take([...(event.dataTransfer?.files ?? [])]);
  };
  addEventListener("drop", drop, { capture: true });
}

export async function parsed(): Promise<void> {
  if (document.readyState !== "loading") return;
  await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
}

export function pause(milliseconds = 0): Promise<void> {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

export function sizeInWords(bytes: number): string {
  if (bytes < 1e6) return gettext("{size} KB", { size: Math.ceil(bytes / 1e3) });
  const size = formatNumber(bytes / 1e6, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  return gettext("{size} MB", { size });
}
