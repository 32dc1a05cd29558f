/** The files that no run can change: installed packs, the request, and the standard streams. */

import type { FileSystem, Node } from "../pyodide/emscripten";
import type { Pack } from "./pack";
import type { Bytes, OpenFile } from "./protocol";

const FILE = 0o100000;
const READ_ONLY = 0o444;

/** A file whose contents are in another pack is listed, and reading it calls `missing` until then. */
export function install(FS: FileSystem, pack: Pack, missing: (pack: string) => never): void {
  const folders = new Map<string, Node>();
  const { ignorePermissions } = FS;
  FS.ignorePermissions = true;
  for (const [path, contents, usedBytes, other] of pack.files()) {
    const above = folderOf(path);
    if (!folders.has(above)) {
      FS.mkdirTree(above);
      folders.set(above, FS.analyzePath(above).object as Node);
    }
    // This is FS.create, less the search for the folder, which would take most of the time.
    const folder = folders.get(above) as Node;
    const name = path.slice(above.length + 1);
    const listed = Object.hasOwn(folder.contents, name) && Reflect.get(folder.contents, name);
    if (listed && other) continue;
    const node: Node = listed || folder.node_ops.mknod(folder, name, FILE | READ_ONLY, 0);
    Object.assign(node, {
      contents,
      usedBytes,
      pack: other ? { read: () => missing(other) } : pack,
    });
  }
  for (const folder of ["/", "/home", "/home/web_user", "/lib", ...folders.keys()]) {
    FS.chmod(folder, READ_ONLY | 0o111);
  }
  FS.ignorePermissions = ignorePermissions;
}

export function writeRequest(FS: FileSystem, request: unknown): void {
  FS.ignorePermissions = true;
  FS.writeFile("/likelab/request.json", JSON.stringify(request));
  FS.ignorePermissions = false;
}

/** Make each listener a device. Return the standard streams, with those as 1, 2 and so on. */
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
