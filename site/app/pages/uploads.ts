/** The reader's own files. They stay on the device, and every playground run finds them. */

import { button, element, find, onFiles, sizeInWords } from "../dom";
import { announce, notify } from "../notices";
import type { Bytes } from "../python/protocol";
import { COURSE } from "../saved/store";

const MOST_BYTES = 100e6;

/** Return the files by name. The object follows what the reader adds and removes. */
export async function setUpUploads(): Promise<Record<string, Bytes>> {
  const files: Record<string, Bytes> = Object.create(null);
  const open = async () => caches.open(`${COURSE} files`);
  const keyOf = (name: string) => `uploads?${new URLSearchParams({ name })}`;

  function list(): void {
    const items = Object.entries(files).map(([name, bytes]) => {
      const remove = button("Remove", () => {
        delete files[name];
        open().then((cache) => cache.delete(keyOf(name)), list);
        list();
        find("#upload").focus();
      });
      remove.setAttribute("aria-label", `Remove ${name}`);
      return element("li", {}, element("code", {}, name), ` ${sizeInWords(bytes.length)} `, remove);
    });
    find("#uploads").replaceChildren(...items);
  }

  async function add(file: File): Promise<void> {
    const name = file.name.normalize();
    const others = Object.entries(files).filter(([other]) => other !== name);
    if (others.reduce((sum, [, bytes]) => sum + bytes.length, file.size) > MOST_BYTES) {
      const most = `Your files can come to ${MOST_BYTES / 1e6} MB in all.`;
      return notify("upload", `${name} was not added: it has ${sizeInWords(file.size)}. ${most}`);
    }
    const contents = await file.arrayBuffer().catch(() => undefined);
    if (!contents) return notify("upload", `${name} could not be read. Is it a folder?`);
    files[name] = new Uint8Array(contents);
    await open()
      .then((cache) => cache.put(keyOf(name), new Response(contents)))
      .catch(() => notify("upload", `${name} could not be saved. It lasts until you leave.`));
    list();
    announce(`Added ${name}.`);
  }

  try {
    const cache = await open();
    for (const request of await cache.keys()) {
      const contents = await (await cache.match(request))?.arrayBuffer();
      const name = new URL(request.url).searchParams.get("name");
      if (name && contents) files[name] = new Uint8Array(contents);
    }
  } catch {
    // Storage is denied, so there are none.
  }
  list();
  onFiles(find("#upload"), async (picked) => {
    for (const file of picked) await add(file);
  });
  return files;
}
