/** The page's Python: a session whose interpreters are workers, with a spare for after a Stop. */

import { pause } from "../dom";
import { gettext } from "../language";
import { dismiss, notify } from "../notices";
import { type Early, site } from "../site";
import {
  cacheDownloads,
  cacheRestOfPacks,
  cacheWhole,
  dropCachedParts,
  isCached,
  prefetch,
  take,
  withCache,
} from "./assets";
import { Client } from "./client";
import { deviceSnapshots, snapshotsWritten } from "./device-snapshots";
import { downloadPlain, LoadError } from "./download";
import { PartialFailure, type Supplier } from "./machine";
import type { Asset, Bytes } from "./protocol";
import { BUDGET, type Ending, type Job, Session } from "./session";

/**
 * A run that lasts this long may well be stopped, so a spare worker is started. With large
 * packages an ordinary cell takes longer, and a spare would only slow it.
 */
const LONG_RUN_MS = site.packs.some((name) => site.python.packs[name]?.optional) ? 2000 : 600;
const IDLE_MS = 200;
const SMALL_DEVICE_GB = 4;

export type Phase = "off" | "loading" | "ready" | "failed";

/** The source of a session's packs, files and snapshots. The caller adds `connect`. */
export const supplier: Omit<Supplier, "connect"> = {
  manifest: site.python,
  snapshots: deviceSnapshots,
  pack: async (name) => take(assetIn(site.python.packs, name)),
  storedPack: (name) =>
    withCache(async (cache) => (await cache.match(assetIn(site.python.packs, name).url))?.blob()),
  file: async (name) => downloadPlain(assetIn(site.python.files, name)),
};

class Runtime extends EventTarget {
  phase: Phase = "off";
  /** Settles once Python has started, has become idle, and is cached for the next visit. */
  readonly settled: Promise<unknown>;
  private onSettled: (stored: Promise<unknown>) => void = () => {};
  private spare: Client | undefined;
  private jobs = 0;
  private latest: Promise<unknown> = Promise.resolve();
  private hold: Promise<void> = Promise.resolve();
  private idleTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly session = new Session(
    { ...supplier, connect: () => this.connect() },
    ((navigator as { deviceMemory?: number }).deviceMemory ?? 8) < SMALL_DEVICE_GB
      ? BUDGET / 2
      : BUDGET,
  );

  constructor() {
    super();
    this.settled = new Promise((resolve) => {
      this.onSettled = resolve;
    });
  }

  /** A run is waiting for a package or a file, and stopping it would waste that time. */
  get isImporting(): boolean {
    return this.session.isImporting;
  }

  /** Start Python, with the page's packages if the device has a snapshot of them. */
  warm(): void {
    this.session.warm(site.packs).then(
      () => this.onSettled(this.untilIdle().then(() => this.store())),
      () => {}, // It has been reported, or the run that needs it will.
    );
  }

  /** Download packs that a run is known to need, alongside Python itself. */
  prefetch(packs: string[]): void {
    for (const name of packs.filter((name) => !this.session.has(name))) {
      const asset = site.python.packs[name];
      if (!asset) continue;
      // If this fails, the run will try again, and report it.
      isCached(asset)
        .then((kept) => (kept ? undefined : prefetch(asset)))
        .catch(() => {});
    }
  }

  setUploads(files: Record<string, Bytes>): void {
    this.session.setUploads(files);
  }

  /** Start no run until this has settled. */
  holdRuns(until: Promise<void>): void {
    this.hold = until;
  }

  /** Queue a job. It rejects at once if its signal is aborted. */
  async run(job: Job & { signal: AbortSignal }): Promise<Ending> {
    if (this.phase === "off" || this.phase === "failed") this.warm();
    clearTimeout(this.idleTimer);
    let timer: ReturnType<typeof setInterval> | undefined;
    const onStart = (cell: number) => {
      timer ??= setInterval(() => {
        if (this.phase === "ready" && this.session.isRunning) this.spare ??= newClient();
      }, LONG_RUN_MS);
      job.onStart(cell);
    };
    const aborted = new Promise<never>((_, reject) => {
      job.signal.addEventListener("abort", () => reject(job.signal.reason));
    });
    this.jobs++;
    const ended = this.hold.then(() => this.session.run({ ...job, onStart }));
    const ending = Promise.race([ended, aborted]);
    this.latest = ending.catch(() => {});
    try {
      return await ending;
    } finally {
      clearInterval(timer);
      if (this.phase !== "failed") this.session.warm().catch(() => {});
      if (!--this.jobs) this.idleTimer = setTimeout(() => this.onIdle(), IDLE_MS);
    }
  }

  private async onIdle(): Promise<void> {
    if (this.phase !== "ready") return;
    await this.store();
    await this.session.saveLateImports().catch(() => {}); // The next visit will import them.
    await cacheRestOfPacks().catch(() => {}); // A run that needs one will report it.
  }

  private async store(): Promise<void> {
    const saved = this.session.save().catch(() => {}); // The next visit will start without it.
    if (!this.jobs) await saved;
    await snapshotsWritten();
    await cacheDownloads();
    await this.complete().catch(() => {}); // A run that needs the rest will report it.
  }

  /** Fetch the rest of the interpreter, and replace the partial worker if no job is running. */
  private async complete(): Promise<void> {
    await cacheWhole();
    if (this.spare?.isPartial) {
      this.spare.close();
      this.spare = undefined;
    }
    if (!this.session.isPartial) return;
    this.spare ??= newClient();
    await this.spare.ready;
    if (!this.jobs) await this.session.replacePartial();
  }

  private async connect(): Promise<Client> {
    const isAwaited = this.session.isClosed;
    try {
      if (typeof WebAssembly === "undefined")
        throw new Error(gettext("this browser has WebAssembly off"));
      if (isAwaited) this.enter("loading");
      dismiss("python");
      const client = await this.start();
      this.enter("ready");
      return client;
    } catch (error) {
      this.enter("failed");
      notify("python", explain(error), { [gettext("Retry")]: () => this.warm() });
      throw error;
    }
  }

  private async start(): Promise<Client> {
    const client = this.spare ?? newClient();
    this.spare = undefined;
    try {
      await client.ready;
      return client;
    } catch (error) {
      if (error instanceof PartialFailure) return this.start();
      if (error instanceof LoadError || !(await dropCachedParts())) throw error;
      return this.start();
    }
  }

  /** Wait for the queued runs to end, for at most 10 seconds. */
  private async untilIdle(): Promise<void> {
    await pause();
    await Promise.race([this.latest, pause(10_000)]);
    await pause(IDLE_MS);
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.dispatchEvent(new Event("change"));
  }
}

function assetIn(assets: Record<string, Asset>, name: string): Asset {
  const asset = assets[name];
  if (!asset) throw new Error("the worker asked for something that this site lacks");
  return asset;
}

export function newClient(): Client {
  const early = (window as unknown as { likelab: Early }).likelab;
  const launched = early.first ?? early.launch();
  early.first = undefined;
  return new Client(launched);
}

export function explain(error: unknown): string {
  const { message } = error as Error;
  return error instanceof LoadError
    ? message
    : gettext("Python could not run: {reason}.", { reason: message });
}

export const runtime = new Runtime();
