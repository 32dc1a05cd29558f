/**
 * Keep of a program's HTML only what shows text, tables and pictures.
 *
 * A shared link runs a stranger's code. So nothing that is kept may run, fetch, submit or be
 * positioned, or have an id, class or data attribute by which the page's code and styles find things.
 */

import type { Element, Root } from "hast";
import { type Schema, sanitize } from "hast-util-sanitize";
import { select } from "hast-util-select";
import { toHtml } from "hast-util-to-html";
import { toString as textOf } from "hast-util-to-string";
import { h } from "hastscript";
import { SKIP, visit } from "unist-util-visit";
import { gettext, N_ } from "../language";
import { inlineStyles } from "./styles";

const words = (text: string) => text.trim().split(/\s+/);
const ADDRESS = /^(https?:\/\/|mailto:)/i;
const EMBEDDED = /^data:(image|audio|video)\//i;
const EMBEDS = new Map([
  ["img", N_("Picture")],
  ["audio", N_("Sound")],
  ["video", N_("Video")],
  ["iframe", N_("Embedded page")],
  ["embed", N_("Embedded page")],
  ["object", N_("Embedded page")],
]);
const TABLE_PARTS = words("caption col colgroup tbody td tfoot th thead tr");

const SCHEMA: Schema = {
  tagNames: [
    ...words(`a abbr audio b big blockquote br center cite code dd del details div dl dt em
      figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span
      strike strong sub summary sup table tt u ul var video`),
    ...TABLE_PARTS,
  ],
  strip: words("script style title template noscript textarea select button"),
  ancestors: {
    ...Object.fromEntries(TABLE_PARTS.map((name) => [name, ["table"]])),
    li: ["ol", "ul"],
    dd: ["dl"],
    dt: ["dl"],
  },
  attributes: {
    "*": words(`align alt bgColor color colSpan dir height hidden lang open rowSpan scope span start
      style title vAlign width`),
    a: [["href", ADDRESS]],
    code: [["className", "inline-maths", "display-maths"]],
    img: [["src", EMBEDDED]],
    audio: [["src", EMBEDDED]],
    video: [["src", EMBEDDED]],
  },
  required: {
    a: { target: "_blank", rel: "noopener noreferrer" },
    audio: { controls: true },
    video: { controls: true },
  },
  protocols: {},
};

export function sanitised(tree: Root): Root {
  visit(tree, "element", (node, at, parent) => {
    const replacement = node.tagName === "svg" ? asImage(node) : withoutFetching(node);
    if (!replacement || !parent || at === undefined) return undefined;
    parent.children[at] = replacement;
    return SKIP;
  });
  inlineStyles(tree);
  const required = { ...SCHEMA.required, img: { alt: gettext("A picture") } };
  return sanitize(tree, { ...SCHEMA, required }) as Root;
}

/** As an image, SVG runs no script, fetches nothing and keeps its styles to itself. */
function asImage(svg: Element): Element {
  svg.properties.xmlns = "http://www.w3.org/2000/svg";
  svg.properties.xmlnsXLink = "http://www.w3.org/1999/xlink";
  const title = select("svg > title", svg);
  const src = `data:image/svg+xml,${encodeURIComponent(toHtml(svg, { space: "svg" }))}`;
  return h("img", { src, alt: title ? textOf(title) : gettext("A drawing") });
}

/** An embed stays if it holds its own bytes. Otherwise it becomes a link. */
function withoutFetching(node: Element): Element | undefined {
  const { tagName, properties } = node;
  const kind = gettext(EMBEDS.get(tagName) ?? "");
  if (!kind) return undefined;
  const source = properties.src ?? properties.data ?? select("source", node)?.properties.src;
  const src = String(source ?? "").trim();
  if (EMBEDDED.test(src) && SCHEMA.tagNames?.includes(tagName)) {
    return { ...node, properties: { ...properties, src }, children: [] };
  }
  const href = src
    .replace(/^\/\//, "https://")
    .replace(/youtube(?:-nocookie)?\.com\/embed\/([\w-]+)(\??)/, (_, id, query) => {
      return `youtube.com/watch?v=${id}${query && "&"}`; // An embed's address plays only in a frame.
    });
  if (ADDRESS.test(href)) return h("span", `${kind}: `, h("a", { href }, href));
  const name = String(properties.alt || src.slice(0, 80) || gettext("it has no address"));
  return h("span", gettext("{kind} not shown: {name}", { kind, name }));
}
