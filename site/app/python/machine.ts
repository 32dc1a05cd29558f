/** A session's handle on one interpreter: its packs, its files and its current checkpoint. */

import { type Checkpoint, patchBetween, rootFor, rootOf } from "./checkpoints";
import type { Bytes, Commands, Connection, Delta, Manifest, Need } from "./protocol";
import type { SnapshotStore } from "./snapshot-store";

/** Where interpreters and their parts come from: the site, or the builder's cache. */
export interface Supplier {
  manifest: Manifest;
  snapshots: SnapshotStore;
  connect(): Promise<Connection>;
  pack(name: string): Promise<Bytes>;
  /** Return a pack's cached blob, if there is one, without reading or checking it. */
  storedPack?(name: string): Promise<Blob | undefined>;
  file(name: string): Promise<Bytes>;
}

export type Imports = Extract<Need, { need: "imports" }>;

/** A snapshot is gone or damaged. The interpreter that tried to load it must be closed. */
export class LostSnapshot extends Error {
  constructor(readonly id: string) {
    super("a snapshot could not be read");
  }
}

/** A partial interpreter has failed. The next one will be whole, and can do the work again. */
export class PartialFailure extends Error {}

export class Machine {
  /** The current checkpoint. It is undefined until a snapshot is loaded or made. */
  at: Checkpoint | undefined;
  /** The id of the last snapshot that was loaded with unchecked packs. */
  uncheckedSnapshot: string | undefined;
  private readonly packs = new Map<string, Promise<void>>();
  private readonly installed = new Set<string>();
  private readonly files = new Set<string>();
  private uploads: Record<string, Bytes> | undefined;

  constructor(
    readonly connection: Connection,
    private readonly supplier: Supplier,
  ) {
    const { origin } = connection;
    this.at = origin && rootFor(origin.id, origin.state);
  }

  /** Send the files that the interpreter does not have yet. */
  async give(files: Map<string, Bytes>, uploads: Record<string, Bytes> | undefined): Promise<void> {
    if (uploads && uploads !== this.uploads) await this.connection.call("setUploads", uploads);
    this.uploads = uploads;
    for (const [name, contents] of files) {
      if (!this.files.has(name)) await this.connection.call("supply", name, contents);
      this.files.add(name);
    }
  }

  /** Install packs, with those that they need. */
  async install(packs: string[]): Promise<void> {
    const names = withNeeds(packs, this.supplier.manifest);
    const send = async (name: string) => {
      await this.connection.call("install", name, await this.supplier.pack(name));
      this.installed.add(name);
    };
    for (const name of names) if (!this.packs.has(name)) this.packs.set(name, send(name));
    await Promise.all(names.map((name) => this.packs.get(name)));
  }

  /** Install the packs for some imports. Yield the imports in order, as their packs arrive. */
  async *importBatches({ imports, packs, importPacks }: Imports): AsyncGenerator<string[]> {
    const all = this.install(packs);
    all.catch(() => {}); // It is waited for below.
    const isAwaited = (pack: string | null) =>
      withNeeds(pack ? [pack] : [], this.supplier.manifest).some((n) => !this.installed.has(n));
    let done = 0;
    while (importPacks && done < imports.length) {
      await this.install([importPacks[done] ?? ""]);
      const next = importPacks.findIndex(isAwaited);
      if (next < 0) break;
      yield imports.slice(done, next);
      done = next;
    }
    await all;
    yield imports.slice(done);
  }

  async moveTo(target: Checkpoint): Promise<void> {
    if (target === this.at) return;
    const { snapshot = "", state } = rootOf(target);
    const isOnRoot = this.at && rootOf(this.at).snapshot === snapshot;
    const from = isOnRoot ? (this.at as Checkpoint) : await this.load(snapshot, state.packs);
    await this.install(target.state.packs);
    await this.connection.call("apply", patchBetween(from, target));
    this.at = target;
  }

  async load(id: string, packs: string[]): Promise<Checkpoint> {
    const { snapshots, storedPack } = this.supplier;
    const blobs = new Map<string, Blob>();
    const find = async (name: string) => {
      const blob = !this.packs.has(name) && (await storedPack?.(name));
      if (blob) blobs.set(name, blob);
    };
    const [stored] = await Promise.all([snapshots.read(id), ...packs.map(find)]);
    for (const name of blobs.keys()) {
      this.packs.set(name, Promise.resolve());
      this.installed.add(name);
    }
    if (blobs.size) this.uncheckedSnapshot = id;
    await this.install(packs);
    const state = stored && (await this.connection.call("load", stored, id, blobs));
    if (!state) throw new LostSnapshot(id);
    this.at = rootFor(id, state);
    return this.at;
  }

  /** Import or precompile, and return a new checkpoint, which takes the current one's key. */
  async extend<Name extends "prepare" | "precompile">(
    name: Name,
    ...values: Parameters<Commands[Name]>
  ): Promise<Checkpoint> {
    for (;;) {
      const [began, had] = [performance.now(), new Set(this.installed)];
      const reply: Delta | Need = await this.connection.call(name, ...values);
      if (!("need" in reply)) {
        const { key, cell } = this.at ?? {};
        this.at = { ...reply, parent: this.at, key, cell, milliseconds: performance.now() - began };
        return this.at;
      }
      if (reply.need !== "imports" || reply.packs.every((pack) => had.has(pack))) {
        throw new Error(`an import asked for ${JSON.stringify(reply)}`);
      }
      await this.install(reply.packs);
    }
  }

  /** Make a checkpoint of where the last run ended, unless it would exceed `maxBytes`. */
  async keep(
    maxBytes: number,
    about: Omit<Checkpoint, keyof Delta>,
  ): Promise<Checkpoint | undefined> {
    const delta = await this.connection.call("keep", maxBytes);
    if (delta) this.at = { ...delta, ...about, parent: this.at };
    return delta && this.at;
  }
}

export function withNeeds(packs: string[], manifest: Manifest): string[] {
  return [...new Set(packs.flatMap((name) => manifest.packs[name]?.needs ?? []))];
}
