/** Turn printed bytes into few events, promptly. */

import type { Stream } from "./events";
import type { Bytes, RunEvent } from "./protocol";

const WINDOW_MS = 40;
/** So many writes in a window go out at once. Any more are a flood, and go out together. */
const BURST = 8;

export class Printer {
  private readonly decoder = new TextDecoder();
  private stream: Stream = "out";
  private pending = "";
  private windowEnds = 0;
  private sent = 0;
  /** Python reads `[0]` now and then, to look for signals. It is our only timer in mid-run. */
  private readonly ticker = Object.defineProperty({}, 0, {
    get: () => {
      if (performance.now() >= this.windowEnds) this.flush();
      return 0;
    },
    set: () => {},
  });

  constructor(
    private readonly emit: (event: RunEvent) => void,
    private readonly setTicker: (ticker: object | undefined) => void,
  ) {}

  write(stream: Stream, bytes: Bytes): void {
    if (stream !== this.stream) this.flush();
    this.stream = stream;
    const wasEmpty = !this.pending;
    this.pending += this.decoder.decode(bytes, { stream: true });
    const now = performance.now();
    if (now >= this.windowEnds) {
      this.windowEnds = now + WINDOW_MS;
      this.sent = 0;
    }
    if (this.sent++ < BURST) this.flush();
    else if (wasEmpty) this.setTicker(this.ticker);
  }

  flush(): void {
    if (!this.pending) return;
    this.emit({ type: "text", stream: this.stream, text: this.pending });
    this.pending = "";
    this.setTicker(undefined);
  }
}
