/** Batch printed bytes into text events, with little delay. */

import type { Stream } from "./messages";
import type { Bytes, RunEvent } from "./protocol";

const WINDOW_MS = 40;
/** How many writes in each window are sent immediately. Later ones are sent together. */
const BURST = 8;

export class Printer {
  private readonly decoder = new TextDecoder();
  private stream: Stream = "out";
  private pending = "";
  private windowEnds = 0;
  private sent = 0;

  constructor(private readonly emit: (event: RunEvent) => void) {}

  write(stream: Stream, bytes: Bytes): void {
    if (stream !== this.stream) this.flush();
    this.stream = stream;
    this.pending += this.decoder.decode(bytes, { stream: true });
    const now = performance.now();
    if (now >= this.windowEnds) {
      this.windowEnds = now + WINDOW_MS;
      this.sent = 0;
    }
    if (this.sent++ < BURST) this.flush();
  }

  /** Send the buffered text once its window has ended, even if the program prints nothing more. */
  flushIfDue(now: number): void {
    if (now >= this.windowEnds) this.flush();
  }

  flush(): void {
    if (!this.pending) return;
    this.emit({ type: "text", stream: this.stream, text: this.pending });
    this.pending = "";
  }
}
