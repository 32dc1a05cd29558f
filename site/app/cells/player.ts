/** Play an animation's frames, or show the one that its scrubber is at. */

import { find } from "../dom";
import { gettext } from "../language";
import type { Animation } from "../python/messages";

const SHORTEST_FRAME_MS = 16;

export class Player {
  private readonly scrubber: HTMLInputElement;
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly figure: HTMLElement,
    private readonly animation: Animation,
  ) {
    this.scrubber = find("input", figure);
  }

  toggle(): void {
    if (this.timer) this.pause();
    else this.play();
  }

  scrubbed(): void {
    this.pause();
    this.showFrame(this.scrubber.valueAsNumber);
  }

  private play(): void {
    const { frames, interval } = this.animation;
    const advance = () => {
      if (this.figure.isConnected)
        this.showFrame((this.scrubber.valueAsNumber % frames.length) + 1);
      else this.pause();
    };
    this.timer = setInterval(advance, Math.max(interval, SHORTEST_FRAME_MS));
    find(".play", this.figure).textContent = gettext("Pause");
  }

  private pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    find(".play", this.figure).textContent = gettext("Play");
  }

  /** Frames are counted from 1. */
  private showFrame(number: number): void {
    this.scrubber.valueAsNumber = number;
    find(".reading", this.figure).textContent = String(number);
    find<HTMLImageElement>("img", this.figure).src = this.animation.frames[number - 1] ?? "";
  }
}
