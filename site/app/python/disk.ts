/** The files that no run can change: installed packs, the request, and the standard streams. */

import type { FileSystem } from "../pyodide/emscripten";
import type { Bytes, OpenFile } from "./protocol";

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
