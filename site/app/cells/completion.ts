/** Completion and help for names, from a list that the builder made in Pyodide. */

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { localCompletionSource } from "@codemirror/lang-python";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { element } from "../dom";

/** For each owner ("" for names that stand alone), each member's signature and summary. */
type Names = Record<string, Record<string, [signature: string, summary: string]>>;

export function completion(url: string): Extension {
  let loading: Promise<Names> | undefined;

  async function membersOf(dotted: string): Promise<Map<string, [string, string]>> {
    loading ??= fetch(url).then((reply) => reply.json());
    const names = await loading.catch((): Names => ({}));
    const owner = dotted.replace(/^pycore\.stats\./, "").replace(/^numpy\b/, "np");
    return new Map(Object.hasOwn(names, owner) ? Object.entries(names[owner] ?? {}) : []);
  }

  async function complete(context: CompletionContext) {
    const typed = context.matchBefore(/[A-Za-z_][\w.]*/);
    const inside = syntaxTree(context.state).resolveInner(context.pos, -1).name;
    if (/String|Comment/.test(inside) || !(typed || context.explicit)) return null;
    const [owner, member] = split(typed?.text ?? "");
    const options = [...(await membersOf(owner))].map(([label, help]) => ({
      label,
      info: help.some(Boolean) ? () => helpFor(label, help) : undefined,
    }));
    return { from: context.pos - member.length, options, validFor: /^\w*$/ };
  }

  const help = hoverTooltip(async ({ state }, position) => {
    const word = state.wordAt(position);
    if (!word) return null;
    const before = state.sliceDoc(state.doc.lineAt(position).from, word.to);
    const [owner, member] = split(/[\w.]*$/.exec(before)?.[0] ?? "");
    const found = (await membersOf(owner)).get(member);
    if (!found?.some(Boolean)) return null;
    return { pos: word.from, end: word.to, create: () => ({ dom: helpFor(member, found) }) };
  });
  return [autocompletion({ override: [complete, localCompletionSource], icons: false }), help];
}

function split(dotted: string): [owner: string, member: string] {
  const dot = dotted.lastIndexOf(".");
  return [dotted.slice(0, Math.max(dot, 0)), dotted.slice(dot + 1)];
}

function helpFor(name: string, [signature, summary]: [string, string]): HTMLElement {
  const call = element("code", {}, name + signature);
  return element("div", { class: "name-help" }, call, element("p", {}, summary));
}
