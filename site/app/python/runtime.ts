/** The page's Python: one worker, a queue of runs, and a spare worker for after a Stop. */

import { pause } from "../dom";
import { dismiss, notify } from "../notices";
import { type Early, site } from "../site";
import { forgetKept, keep, prefetch } from "./assets";
import { Client } from "./client";
import { LoadError } from "./download";
import type { Outcome, Request, RunEvent } from "./protocol";

/** A run that has gone on so long may well be stopped, so a spare starts to get ready. */
const LONG_RUN_MS = 400;
const QUIET_MS = 200;

export type Phase = "off" | "loading" | "ready" | "failed";

export interface Job {
  request: Request;
  signal: AbortSignal;
  onStart(): void;
  onEvent(event: RunEvent): void;
}

class Runtime extends EventTarget {
  phase: Phase = "off";
  /** Settles once Python has started, nobody waits for it, and the next visit's needs are stored. */
  readonly settled: Promise<unknown>;
  private onSettled: (stored: Promise<unknown>) => void = () => {};
  private current: Promise<Client> | undefined;
  private working: Client | undefined;
  private spare: Client | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor() {
    super();
    this.settled = new Promise((resolve) => {
      this.onSettled = resolve;
    });
  }

  /** A run is waiting for a package or a file, and stopping it would waste that time. */
  get isImporting(): boolean {
    return this.working?.isImporting ?? false;
  }

  warm(): void {
    this.client().catch(() => {}); // It has been reported.
  }

  /** Start on packs that a run is known to need, alongside Python itself. */
  prefetch(packs: string[]): void {
    for (const asset of packs.flatMap((name) => site.python.packs[name] ?? [])) {
      prefetch(asset).catch(() => {}); // The run will try again, and report it.
    }
  }

  /** Run a job in its turn. It rejects at once if its signal is aborted. */
  run(job: Job): Promise<Outcome> {
    const outcome = this.queue.then(() => this.perform(job));
    this.queue = outcome.catch(() => {});
    const aborted = new Promise<never>((_, reject) => {
      job.signal.addEventListener("abort", () => reject(job.signal.reason));
    });
    return Promise.race([outcome, aborted]);
  }

  private async perform({ request, signal, onStart, onEvent }: Job): Promise<Outcome> {
    signal.throwIfAborted();
    const client = await this.client();
    signal.throwIfAborted();
    const stop = () => client.close(signal.reason);
    signal.addEventListener("abort", stop);

    const timer = setInterval(() => {
      if (!client.isImporting) this.spare ??= newClient();
    }, LONG_RUN_MS);
    let spent = true;
    this.working = client;
    try {
      onStart();
      const outcome = await client.run(request, onEvent);
      spent = outcome.spent;
      return outcome;
    } finally {
      this.working = undefined;
      clearInterval(timer);
      signal.removeEventListener("abort", stop);
      if (spent) {
        client.close();
        this.current = undefined;
        this.warm();
      } else {
        this.quiet().then(keep);
      }
    }
  }

  private client(): Promise<Client> {
    this.current ??= this.start().catch((error) => {
      this.current = undefined;
      this.enter("failed");
      notify("python", explain(error), { Retry: () => this.warm() });
      throw error;
    });
    return this.current;
  }

  private async start(): Promise<Client> {
    if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly off");
    const client = this.spare ?? newClient();
    this.spare = undefined;
    this.enter("loading");
    dismiss("python");
    try {
      await client.ready;
    } catch (error) {
      if (error instanceof LoadError || !(await forgetKept())) throw error;
      return this.start();
    }
    this.enter("ready");
    this.onSettled(client.rested.then(() => this.quiet()).then(keep));
    return client;
  }

  /** Wait for the runs that have been asked for, unless they go on and on. */
  private async quiet(): Promise<void> {
    await pause();
    await Promise.race([this.queue, pause(10_000)]);
    await pause(QUIET_MS);
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.dispatchEvent(new Event("change"));
  }
}

function newClient(): Client {
  const early = (window as unknown as { likelab: Early }).likelab;
  const launched = early.first ?? early.launch();
  early.first = undefined;
  return new Client(launched);
}

export function explain(error: unknown): string {
  const { message } = error as Error;
  return error instanceof LoadError ? message : `Python could not run: ${message}.`;
}

export const runtime = new Runtime();
