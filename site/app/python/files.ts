/**
 * The files that a run can change. Their saved state is restored after a run, or compared with it.
 *
 * A file shares its bytes with the entry that it was made from until it is written to, so none of
 * this takes time in proportion to the size of the data.
 */

import type { FileSystem, Node } from "../pyodide/emscripten";
import { folderOf } from "./disk";
import type { Asset, Bytes, FileEntry, OpenFile } from "./protocol";

export const WORK = "/work";
const WRITABLE = [WORK, "/tmp", "/dev/shm"];
const FILE = 0o100666;
const FOLDER: FileEntry = { mode: 0o40777, time: 0 };
const EMPTY = new Uint8Array();
/** O_CREAT, O_EXCL and O_TRUNC, which are cleared when a file is reopened. */
const ON_FIRST_OPENING = 0o1300;

type Listing = Map<string, FileEntry>;
type Changes = Map<string, FileEntry | null>;

export class Files {
  /** The files and folders that exist before any cell has run. */
  private readonly course: Listing = new Map(WRITABLE.map((path) => [path, FOLDER]));
  private uploads: Listing = new Map();
  /** The changes that are part of the saved state. */
  private readonly changes: Changes = new Map();
  private readonly downloaded = new Map<string, Bytes>();
  /** The entry that each node was made from, until the node is written to. */
  private readonly origins = new WeakMap<Node, FileEntry>();

  /** A course file is listed at once. Reading it before it is downloaded calls `missing`. */
  constructor(
    private readonly FS: FileSystem,
    private readonly assets: Record<string, Asset>,
    private readonly missing: (name: string) => never,
  ) {
    for (const name of Object.keys(assets)) this.list(name);
    this.watchFiles(FS.create("/tmp/sample", FILE));
  }

  supply(name: string, contents: Bytes): void {
    this.downloaded.set(name, contents);
    if (!this.assets[name]) this.list(name);
  }

  /** An upload takes the place of a course's file of the same name, but not of a folder. */
  setUploads(files: Record<string, Bytes>): void {
    const entries = Object.entries(files).map(([name, contents]): [string, FileEntry] => [
      `${WORK}/${name}`,
      { mode: FILE, time: Date.now(), contents },
    ]);
    this.uploads = new Map(entries.filter(([path]) => this.course.get(path) !== FOLDER));
  }

  /** Add changes to the saved state, and remove those at the `reverted` paths. */
  amend(changes: Changes, reverted: Iterable<string> = []): void {
    for (const path of reverted) this.changes.delete(path);
    for (const [path, entry] of changes) this.changes.set(path, entry);
  }

  forget(): void {
    this.changes.clear();
  }

  /** Return how the disk differs from the saved state. */
  compare(): Changes {
    const [present, saved] = [this.scan(), this.saved()];
    const changes: Changes = new Map();
    for (const path of saved.keys()) if (!present.has(path)) changes.set(path, null);
    for (const [path, entry] of present) if (saved.get(path) !== entry) changes.set(path, entry);
    return changes;
  }

  /** Restore the saved state, with `folder` as the working folder and these files open. */
  restore(folder: string, open: OpenFile[]): void {
    const { FS } = this;
    const [present, wanted] = [this.scan(), this.saved()];
    FS.ignorePermissions = true;
    FS.chdir("/");
    for (const [path, entry] of [...present].reverse()) {
      const other = wanted.get(path);
      if (!FS.isDir(entry.mode)) {
        if (other !== entry) FS.unlink(path);
      } else if (!other || !FS.isDir(other.mode)) {
        FS.rmdir(path);
      }
    }
    for (const [path, entry] of wanted) if (present.get(path) !== entry) this.make(path, entry);
    if (FS.analyzePath(folder).object) FS.chdir(folder);
    this.reopen(open);
    FS.ignorePermissions = false;
  }

  /** The open files. A pipe is left out, and so is closed for the cells below. */
  get open(): OpenFile[] {
    const { FS } = this;
    return FS.streams.flatMap((stream): OpenFile[] => {
      if (!stream) return [];
      const { fd, node, flags, position } = stream;
      const file = FS.getPath(node);
      if (FS.analyzePath(file).object === node) return [{ fd, file, flags, position }];
      return FS.isFile(node.mode) ? [{ fd, file: this.entryOf(node), flags, position }] : [];
    });
  }

  private reopen(open: OpenFile[]): void {
    const { FS } = this;
    const streams: FileSystem["streams"] = [];
    for (const { fd, file, flags, position } of open) {
      const path = typeof file === "string" ? file : "/likelab/deleted";
      if (typeof file !== "string") this.make(path, file);
      FS.streams = [];
      streams[fd] = Object.assign(FS.open(path, flags & ~ON_FIRST_OPENING), { fd, position });
      if (typeof file !== "string") FS.unlink(path);
    }
    FS.streams = streams;
  }

  /** A name that ends in a slash is only a folder. */
  private list(name: string): void {
    const path = `${WORK}/${name}`;
    for (let at = folderOf(path); !this.course.has(at); at = folderOf(at))
      this.course.set(at, FOLDER);
    if (!name.endsWith("/")) this.course.set(path, { mode: FILE, time: Date.now(), course: name });
  }

  /** Return the saved state, with each folder before its contents. */
  private saved(): Listing {
    const all = [...new Map([...this.course, ...this.uploads, ...this.changes])];
    const listing: Listing = new Map();
    for (const [path, entry] of all.sort(([a], [b]) => a.length - b.length)) {
      const hasFolder = this.FS.isDir(listing.get(folderOf(path))?.mode ?? 0);
      if (entry && (hasFolder || WRITABLE.includes(path))) listing.set(path, entry);
    }
    return listing;
  }

  private scan(): Listing {
    const listing: Listing = new Map();
    const visit = (path: string, node: Node) => {
      listing.set(path, this.entryOf(node));
      if (!this.FS.isDir(node.mode)) return;
      const children = Object.entries(node.contents as unknown as Record<string, Node>);
      for (const [name, child] of children) visit(`${path}/${name}`, child);
    };
    for (const path of WRITABLE) {
      const node = this.FS.analyzePath(path, true).object;
      if (node) visit(path, node);
    }
    return listing;
  }

  private entryOf(node: Node): FileEntry {
    const { mode, mtime: time, link } = node;
    const origin = this.origins.get(node);
    if (origin?.mode === mode) return origin;
    const isFile = this.FS.isFile(mode);
    const contents = isFile ? node.contents.subarray(0, node.usedBytes) : undefined;
    const entry = origin ? { ...origin, mode } : { mode, time, link, contents };
    this.origins.set(node, entry);
    return entry;
  }

  private make(path: string, entry: FileEntry): void {
    const { FS } = this;
    const { mode, time, link, contents, course = "" } = entry;
    let node: Node;
    if (FS.isDir(mode)) {
      node = Object.assign(FS.analyzePath(path).object ?? FS.mkdir(path, mode), { mode });
    } else if (link !== undefined) {
      node = FS.symlink(link, path);
    } else {
      const usedBytes = (contents ?? this.downloaded.get(course))?.length;
      node = Object.assign(FS.create(path, mode), { contents: contents ?? EMPTY, mtime: time });
      node.usedBytes = usedBytes ?? this.assets[course]?.size ?? 0;
    }
    this.origins.set(node, entry);
  }

  /** Fetch a course's file when it is first read, and copy any file when it is first written to. */
  private watchFiles({ stream_ops, node_ops }: Node): void {
    const read = (node: Node) => {
      node.pack?.read(node.contents);
      const name = this.origins.get(node)?.course;
      if (name !== undefined) node.contents = this.downloaded.get(name) ?? this.missing(name);
    };
    const write = (node: Node, size = node.usedBytes) => {
      if (size) read(node);
      if (this.origins.delete(node)) node.contents = node.contents.slice(0, size);
    };
    const hooks = { read, mmap: read, write, msync: write };
    for (const [name, before] of Object.entries(hooks)) {
      const plain = stream_ops[name];
      stream_ops[name] = (stream, ...rest) => {
        before(stream.node);
        return plain?.(stream, ...rest);
      };
    }
    const { setattr } = node_ops;
    node_ops.setattr = (node, change) => {
      if (change.size !== undefined) write(node, change.size);
      setattr(node, change);
    };
  }
}
