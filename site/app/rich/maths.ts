/** Markdown and LaTeX from a program. Formulas pass the sanitiser as code, and are typeset after. */

import type { Root } from "hast";
import { selectAll } from "hast-util-select";
import { toHtml } from "hast-util-to-html";
import { toString as textOf } from "hast-util-to-string";
import { h } from "hastscript";
import { renderToString } from "katex";
import { Marked, type TokenizerAndRendererExtension } from "marked";

const DISPLAY = /\$\$(.+?)\$\$|\\\[(.+?)\\\]|(\\begin\{(\w+\*?)\}.+?\\end\{\4\})/s.source;
const FORMULA = `${DISPLAY}|${/\\\((.+?)\\\)|(?<!\\)\$((?:\\.|[^$\\`])+)\$(?!\d)/s.source}`;

function asCode([, dollars, brackets, environment, , parentheses, dollar]: string[]): string {
  const display = dollars ?? brackets ?? environment;
  const className = display ? "display-maths" : "inline-maths";
  return toHtml(h("code", { className }, display ?? parentheses ?? dollar));
}

function extension(level: "block" | "inline", pattern: string): TokenizerAndRendererExtension {
  const atStart = new RegExp(`^(?:${pattern})`, "s");
  return {
    name: `${level} maths`,
    level,
    start: (source) => (level === "inline" ? /\$|\\[[(b]/.exec(source)?.index : undefined),
    tokenizer(source) {
      const found = atStart.exec(source);
      return found ? { type: `${level} maths`, raw: found[0], html: asCode(found) } : undefined;
    },
    renderer: ({ html }) => html,
  };
}

const markdown = new Marked({
  extensions: [extension("block", DISPLAY), extension("inline", FORMULA)],
});

export function fromMarkdown(source: string): string {
  return markdown.parse(source, { async: false });
}

/** As in Jupyter, what lies between the formulas is plain text. */
export function fromLatex(source: string): string {
  const plain = (value: string) => toHtml({ type: "text", value });
  let [html, end] = ["", 0];
  for (const found of source.matchAll(new RegExp(FORMULA, "gs"))) {
    html += plain(source.slice(end, found.index)) + asCode(found);
    end = found.index + found[0].length;
  }
  return `<p>${html}${plain(source.slice(end))}</p>`;
}

export function typeset(tree: Root): void {
  for (const code of selectAll("code.inline-maths, code.display-maths", tree)) {
    const tex = textOf(code)
      .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
      .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}")
      .replace(/\\(begin|end)\{(align|equation|gather)\}/g, "\\$1{$2*}"); // Numbers are the prose's.
    const value = renderToString(tex, {
      displayMode:
        String(code.properties.className) === "display-maths" || tex.includes("\\begin{equation"),
      macros: { "\\mbox": "\\text" },
      maxSize: 100,
      strict: "ignore",
      throwOnError: false,
      errorColor: "var(--bad)",
    });
    Object.assign(code, { type: "raw", value });
  }
}
