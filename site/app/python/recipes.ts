/** Say when two runs must give the same result. */

import type { Program } from "./protocol";

const recipes = new WeakMap<Program, string>();

/** Two programs with the same recipe do the same, given the same state. None is ever changed. */
export function recipeOf(program: Program | undefined): string {
  if (!program) return "";
  let recipe = recipes.get(program);
  if (!recipe) {
    const { code, seed, name, id, uploads, folder, isNotebook, printsMarkdown, mayRaise } = program;
    const { positions = {}, starts = {}, answers = [], readings = [], tracksFiles } = program;
    const settings = [
      name,
      id,
      uploads,
      folder,
      isNotebook,
      printsMarkdown,
      mayRaise,
      tracksFiles,
    ].map((v) => v || 0);
    const controls = [positions, starts].map((values) => Object.entries(values).sort());
    recipe = JSON.stringify([code, seed, settings, controls, answers, readings]);
    recipes.set(program, recipe);
  }
  return recipe;
}

/** Numbers that each stand for a cell's recipe together with those of all the cells above it. */
export class Keys {
  private readonly known = new Map<string, number>();
  private count = 0;

  of(programs: Program[]): number[] {
    let key = 0;
    return programs.map((program) => {
      const text = `${key} ${recipeOf(program)}`;
      key = this.known.get(text) ?? ++this.count;
      this.known.set(text, key);
      return key;
    });
  }

  /** Give out none of the earlier keys again. */
  renew(): void {
    this.known.clear();
  }
}
