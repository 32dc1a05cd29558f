/** One interpreter as a session sees it: what it has been given, and which checkpoint it is at. */

import { type Checkpoint, patchBetween, rootFor, rootOf } from "./checkpoints";
import type { Bytes, Commands, Connection, Delta, Manifest, Need } from "./protocol";
import type { SnapshotStore } from "./snapshot-store";

/** Where interpreters and their parts come from: the site, or the builder's cache. */
export interface Supplier {
  manifest: Manifest;
  snapshots: SnapshotStore;
  connect(): Promise<Connection>;
  pack(name: string): Promise<Bytes>;
  /** A pack as it is stored, if it is: unread, and unchecked. */
  storedPack?(name: string): Promise<Blob | undefined>;
  file(name: string): Promise<Bytes>;
}

export type Imports = Extract<Need, { need: "imports" }>;

/** A snapshot is gone or damaged. The interpreter that tried it is of no more use. */
export class LostSnapshot extends Error {
  constructor(readonly id: string) {
    super("a snapshot could not be read");
  }
}

/** A partial interpreter has failed. The next one will be whole, and can do the work again. */
export class Incomplete extends Error {}

export class Machine {
  /** It is at none if it started the long way, until its first snapshot. */
  at: Checkpoint | undefined;
  /** The last snapshot whose packs it has been given unchecked. */
  trusted: string | undefined;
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

  /** Hand over the files that it does not have yet. */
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

  /** Install the packs for some imports, and yield those in order, as soon as they can be made. */
  async *arrivals({ imports, packs, homes }: Imports): AsyncGenerator<string[]> {
    const all = this.install(packs);
    all.catch(() => {}); // It is waited for below.
    const isAwaited = (pack: string | null) =>
      withNeeds(pack ? [pack] : [], this.supplier.manifest).some((n) => !this.installed.has(n));
    let done = 0;
    while (homes && done < imports.length) {
      await this.install([homes[done] ?? ""]);
      const next = homes.findIndex(isAwaited);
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
    if (blobs.size) this.trusted = id;
    await this.install(packs);
    const state = stored && (await this.connection.call("load", stored, id, blobs));
    if (!state) throw new LostSnapshot(id);
    this.at = rootFor(id, state);
    return this.at;
  }

  /** Move on to a state that has more made ready, and that takes the present one's place. */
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

  /** Move on to where the last run ended, unless that would take over `most` bytes. */
  async keep(most: number, about: Omit<Checkpoint, keyof Delta>): Promise<Checkpoint | undefined> {
    const delta = await this.connection.call("keep", most);
    if (delta) this.at = { ...delta, ...about, parent: this.at };
    return delta && this.at;
  }
}

export function withNeeds(packs: string[], manifest: Manifest): string[] {
  return [...new Set(packs.flatMap((name) => manifest.packs[name]?.needs ?? []))];
}
