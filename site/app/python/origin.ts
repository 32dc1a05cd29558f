/** The checkpoint that a first cell starts from. Imports extend it, and it is saved as a snapshot. */

import { type Checkpoint, type Checkpoints, rootFor, rootOf } from "./checkpoints";
import { type Machine, type Supplier, withNeeds } from "./machine";
import { PAGE } from "./pages";
import { bestSnapshot } from "./snapshot-store";

/** A new snapshot is worth making once imports have taken this long for each byte of it. */
const SLOW_MS_PER_BYTE = 3e-6;

export class Origin {
  /** Undefined if Python started without a snapshot and has not made one yet. */
  checkpoint: Checkpoint | undefined;
  private readonly tried = new Set<string>();
  private unsavedMs = 0;

  constructor(
    private readonly supplier: Supplier,
    private readonly checkpoints: Checkpoints,
  ) {}

  /** Switch to a stored snapshot that has more of these packs imported. Return whether there was one. */
  async adopt(machine: Machine, packs: string[]): Promise<boolean> {
    const { snapshots, manifest } = this.supplier;
    const stored = (await snapshots.list()).filter(({ id }) => !this.tried.has(id));
    const present = this.checkpoint?.state.packs ?? [];
    const wanted = withNeeds(packs, manifest);
    const isLarge = wanted.some(
      (name) => manifest.packs[name]?.optional && !present.includes(name),
    );
    const best = bestSnapshot(stored, present, wanted, isLarge);
    if (!best) return false;
    this.checkpoint = await machine.load(best.id, best.packs);
    // Older snapshots of the same packs have no more imported than this one.
    for (const { id, packs } of stored) if (`${packs}` === `${best.packs}`) this.tried.add(id);
    this.unsavedMs = 0;
    return true;
  }

  /** Advance to a checkpoint that adds imports to this one. Return false if it has another parent. */
  follow(extended: Checkpoint): boolean {
    if (extended.parent !== this.checkpoint) return false;
    this.checkpoint = extended;
    this.unsavedMs += extended.milliseconds;
    return true;
  }

  /** Make the first snapshot if there is none. Every checkpoint is a difference from a snapshot. */
  async require(machine: Machine): Promise<void> {
    if (!this.checkpoint) await this.snapshot(machine);
  }

  /** Make a snapshot if loading it would be quicker than repeating the imports. */
  async save(machine: Machine): Promise<void> {
    await this.require(machine);
    const { packs, length } = (this.checkpoint as Checkpoint).state;
    if (packs.length && this.unsavedMs > SLOW_MS_PER_BYTE * length * PAGE)
      await this.snapshot(machine);
  }

  /** Drop a snapshot that could not be read, and the checkpoints that descend from it. */
  async lose(id: string): Promise<void> {
    const descends = (checkpoint: Checkpoint) => rootOf(checkpoint).snapshot === id;
    this.checkpoints.dropAll(descends);
    if (this.checkpoint && descends(this.checkpoint)) this.checkpoint = undefined;
    this.tried.add(id);
    await this.supplier.snapshots.drop(id);
  }

  private async snapshot(machine: Machine): Promise<void> {
    if (this.checkpoint) await machine.moveTo(this.checkpoint);
    const { id, state, bytes } = await machine.connection.call("snapshot");
    this.supplier.snapshots.add({ id, packs: state.packs }, bytes);
    if (this.checkpoint) this.checkpoints.makeRoot(this.checkpoint, id);
    machine.at = this.checkpoint ??= rootFor(id, state);
    this.tried.add(id);
    this.unsavedMs = 0;
  }
}
