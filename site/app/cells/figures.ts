/** A cell's figures. The drawing code is large, so it loads only when there is a use for it. */

import { findAll } from "../dom";
import type { FigureSpec } from "../figures/spec";
import { home } from "../home";
import type { Animation, Picture } from "../python/messages";
import { runtime } from "../python/runtime";
import { site } from "../site";
import { outputElement } from "./elements";
import { Player } from "./player";

type Stored = FigureSpec | Animation;

let drawing: typeof import("../figures/live") | undefined;

/** The module is remembered, since each import() would cost a turn of the event loop. */
export async function loadDrawing() {
  if (drawing) return drawing;
  // Otherwise the second script would be asked for only once the first had been read.
  for (const url of site.drawingScripts) import(home + url).catch(() => {});
  drawing = await import("../figures/live");
  return drawing;
}

export class Figures {
  /** The URL of the stored figures' data. It is unset once a run has replaced them. */
  private storedURL: string | undefined;
  private hydrating: Promise<void> | undefined;
  private readonly players = new WeakMap<Element, Player>();

  constructor(readonly box: HTMLElement) {
    box.addEventListener("click", ({ target }) => this.operate(target, ".play", "toggle"));
    box.addEventListener("input", ({ target }) => this.operate(target, "input", "scrubbed"));
    this.expectStored();
    if (!this.storedURL) return;
    // Stored figures become interactive when touched, or when in view after Python has started.
    const hydrate = () => this.hydrate().catch(() => {}); // On failure they stay static.
    for (const type of ["pointerenter", "focusin"]) box.addEventListener(type, hydrate);
    runtime.settled.then(() => {
      const watch = ([entry]: IntersectionObserverEntry[]) => entry?.isIntersecting && hydrate();
      new IntersectionObserver(watch, { rootMargin: "300px" }).observe(box);
    });
  }

  expectStored(): void {
    this.storedURL = this.box.dataset.specs;
    this.hydrating = undefined;
  }

  /** Draw the picture that comes at position `at`, over the one that is there. */
  async show(picture: Picture, at: number): Promise<void> {
    this.storedURL = undefined;
    const draw = picture.type === "figure" ? (await loadDrawing()).show : undefined;
    let figure = this.box.children[at] as HTMLElement | undefined;
    if (picture.type !== "figure" || !figure || figure.matches(".picture, .animation")) {
      const made =
        picture.type === "figure" ? document.createElement("figure") : outputElement(picture);
      made.style.order = String(at);
      if (figure) figure.replaceWith(made);
      else this.box.append(made);
      figure = made;
    }
    if (picture.type === "figure") await draw?.(figure, picture.spec);
    if (picture.type === "animation") this.players.set(figure, new Player(figure, picture));
  }

  keepFirst(count: number): void {
    this.storedURL = undefined;
    for (const figure of [...this.box.children].slice(count)) figure.remove();
  }

  /** Pass a reader's action to an animation, whose frames may still have to be fetched. */
  private async operate(target: EventTarget | null, part: string, action: keyof Player) {
    const figure = (target as Element).closest(`.animation ${part}`)?.closest("figure");
    if (!figure) return;
    await this.hydrate();
    this.players.get(figure)?.[action]();
  }

  hydrate(): Promise<void> {
    this.hydrating ??= (async () => {
      if (!this.storedURL) return;
      const loading: Promise<Stored[]> = fetch(this.storedURL).then((reply) => reply.json());
      const [stored, { show }] = await Promise.all([loading, loadDrawing()]);
      if (!this.storedURL) return;
      const hydrated = findAll("figure:not(.picture)", this.box).map(async (figure, at) => {
        const picture = stored[at] as Stored;
        if ("frames" in picture) this.players.set(figure, new Player(figure, picture));
        else await show(figure, picture);
      });
      await Promise.all(hydrated);
    })();
    return this.hydrating;
  }
}
