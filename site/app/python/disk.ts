/** The files that Python sees: installed packs, a working folder, and the standard streams. */

import type { FileSystem } from "./emscripten";
import type { Asset, Bytes } from "./protocol";

const WORK = "/work";
const READ_ONLY = 0o444;

/** Install a pack: a 4-byte length, that much JSON listing paths and sizes, and the contents. */
export function install(FS: FileSystem, pack: Bytes): void {
  let at = 4 + new DataView(pack.buffer, pack.byteOffset).getUint32(0, true);
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(pack.subarray(4, at)));
  const folders = new Set(["/", "/home", "/home/web_user", "/lib"]);
  const { ignorePermissions } = FS;
  FS.ignorePermissions = true;
  for (const [path, size] of index) {
    if (!folders.has(folderOf(path))) FS.mkdirTree(folderOf(path));
    folders.add(folderOf(path));
    const node = FS.create(path, READ_ONLY);
    node.contents = pack.subarray(at, at + size);
    node.usedBytes = size;
    at += size;
  }
  for (const folder of folders) FS.chmod(folder, READ_ONLY | 0o111);
  FS.ignorePermissions = ignorePermissions;
}

export function writeRequest(FS: FileSystem, request: unknown): void {
  FS.ignorePermissions = true;
  FS.writeFile("/likelab/request.json", JSON.stringify(request));
  FS.ignorePermissions = false;
}

/** Make each listener a device, opened by `openStreams` as descriptors 1, 2 and so on. */
export function makeDevices(FS: FileSystem, listeners: ((bytes: Bytes) => void)[]): string[] {
  return listeners.map((listen, minor) => {
    const device = FS.makedev(99, minor);
    FS.registerDevice(device, {
      write(_stream: unknown, heap: Int8Array<ArrayBuffer>, offset: number, length: number) {
        listen(new Uint8Array(heap.buffer, heap.byteOffset + offset, length));
        return length;
      },
    });
    FS.mkdev(`/dev/likelab${minor}`, device);
    return `/dev/likelab${minor}`;
  });
}

/** Open the standard streams on these devices. */
export function openStreams(FS: FileSystem, devices: string[]): void {
  for (const stream of FS.streams) if (stream) FS.close(stream);
  FS.open("/dev/null", "r");
  for (const device of devices) FS.open(device, "w");
}

/** Return a function that puts the open files back as they now are. Matplotlib keeps fonts open. */
export function rememberStreams(FS: FileSystem): () => void {
  const kept = FS.streams.map((stream) => stream && { stream, position: stream.position });
  return () => {
    FS.streams.length = 0;
    kept.forEach((entry, fd) => {
      if (entry) FS.streams[fd] = Object.assign(entry.stream, { fd, position: entry.position });
    });
  };
}

/** Empty every folder that a run can write to. */
export function clearWork(FS: FileSystem): void {
  FS.ignorePermissions = true;
  FS.chdir("/");
  for (const folder of [WORK, "/tmp", "/dev/shm"]) {
    FS.mkdirTree(folder);
    for (const path of walk(FS, folder).reverse()) {
      if (FS.isDir(modeOf(FS, path))) FS.rmdir(path);
      else FS.unlink(path);
    }
  }
  FS.ignorePermissions = false;
}

/**
 * Put these files in the cleared working folder. One that is only an `Asset` has not been
 * downloaded: it is listed like the others, and opening it calls `missing`.
 */
export function layOutWork(
  FS: FileSystem,
  files: Map<string, Bytes | Asset>,
  missing: (name: string) => never,
): void {
  for (const [name, file] of files) {
    const path = `${WORK}/${name}`;
    FS.mkdirTree(folderOf(path));
    if (name.endsWith("/")) continue; // It is only a folder.
    if (file instanceof Uint8Array) {
      FS.writeFile(path, file);
    } else {
      const node = FS.create(path, 0o666);
      node.usedBytes = file.size;
      node.stream_ops = { ...node.stream_ops, open: () => missing(name) };
    }
  }
  FS.chdir(WORK);
}

/** The files of the working folder that are not as `layOutWork` left them. */
export function written(FS: FileSystem, before: Map<string, Bytes | Asset>): [string, Bytes][] {
  const found: [string, Bytes][] = [];
  FS.ignorePermissions = true;
  FS.mkdirTree(WORK);
  for (const path of walk(FS, WORK)) {
    const name = path.slice(WORK.length + 1);
    const old = before.get(name);
    const { node } = FS.lookupPath(path, { follow: false });
    if (!FS.isFile(node.mode) || "open" in node.stream_ops) continue;
    const bytes = FS.readFile(path);
    if (!(old instanceof Uint8Array && equal(old, bytes))) found.push([name, bytes]);
  }
  FS.ignorePermissions = false;
  return found;
}

function equal(a: Bytes, b: Bytes): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

function walk(FS: FileSystem, folder: string): string[] {
  return FS.readdir(folder)
    .filter((name) => name !== "." && name !== "..")
    .map((name) => `${folder}/${name}`)
    .flatMap((path) => (FS.isDir(modeOf(FS, path)) ? [path, ...walk(FS, path)] : [path]));
}

function modeOf(FS: FileSystem, path: string): number {
  return FS.lookupPath(path, { follow: false }).node.mode;
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}
