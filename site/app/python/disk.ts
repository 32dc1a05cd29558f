/** The files that no run can change: installed packs, the request, and the standard streams. */

import type { FileSystem, Node } from "../pyodide/emscripten";
import type { Pack } from "./pack";
import type { Bytes, OpenFile } from "./protocol";

/** The modes of a file and of a folder that can only be read. */
const [FILE, FOLDER] = [0o100444, 0o40555];

/** Add a pack's files. Reading one whose contents are in an absent pack calls `missing`. */
export function install(FS: FileSystem, pack: Pack, missing: (pack: string) => never): void {
  // This does the work of FS.mkdirTree and FS.create, which would search each path from the root.
  const folders = new Map([["", FS.analyzePath("/").object as Node]]);
  function nodeAt(path: string, mode: number): Node {
    const above = folderOf(path);
    const folder = folders.get(above) ?? nodeAt(above, FOLDER);
    const name = path.slice(above.length + 1);
    const node: Node = Object.hasOwn(folder.contents, name)
      ? Reflect.get(folder.contents, name)
      : folder.node_ops.mknod(folder, name, mode, 0);
    if (mode === FOLDER) folders.set(path, node);
    return node;
  }
  for (const [path, contents, usedBytes, other] of pack.files()) {
    const node = nodeAt(path, FILE);
    if (other && node.pack) continue;
    Object.assign(node, { contents, usedBytes });
    node.pack = other ? { read: () => missing(other), peek: () => missing(other) } : pack;
  }
  nodeAt("/home/web_user", FOLDER);
  for (const folder of folders.values()) folder.mode = FOLDER;
}

export function writeRequest(FS: FileSystem, request: unknown): void {
  FS.ignorePermissions = true;
  FS.writeFile("/likelab/request.json", JSON.stringify(request));
  FS.ignorePermissions = false;
}

/** Make an output device for each listener. Return stdin and those, numbered from 0. */
export function makeDevices(FS: FileSystem, listeners: ((bytes: Bytes) => void)[]): OpenFile[] {
  const outputs = listeners.map((listen, minor) => {
    const device = FS.makedev(99, minor);
    FS.registerDevice(device, {
      write(_stream: unknown, heap: Int8Array<ArrayBuffer>, offset: number, length: number) {
        listen(new Uint8Array(heap.buffer, heap.byteOffset + offset, length));
        return length;
      },
    });
    FS.mkdev(`/dev/likelab${minor}`, device);
    return { fd: minor + 1, file: `/dev/likelab${minor}`, flags: 1, position: 0 };
  });
  return [{ fd: 0, file: "/dev/null", flags: 0, position: 0 }, ...outputs];
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}
