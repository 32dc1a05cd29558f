/** The reader's own files. They stay on the device, and every playground run finds them. */

import { button, element, find, onFiles, sizeInWords } from "../dom";
import { gettext } from "../language";
import { announce, notify } from "../notices";
import type { Bytes } from "../python/protocol";
import { runtime } from "../python/runtime";
import { COURSE } from "../saved/store";
import { site } from "../site";

const MOST_BYTES = 100e6;

interface Listener {
  onChange(): void;
  /** A notebook is opened, and not kept as a file. */
  onNotebook(file: File): Promise<void>;
}

/** Return a name for an upload that is not that of a file or a folder of the course. */
function freeName(name: string): string {
  const isTaken = Object.keys(site.python.files).some((path) => path.split("/")[0] === name);
  return isTaken ? freeName(`my-${name}`) : name;
}

/** Give Python the files, and whatever the reader adds and removes, in any tab. */
export function setUpUploads(listener: Listener): void {
  const files: Record<string, Bytes> = Object.create(null);
  const open = async () => caches.open(`${COURSE} files`);
  const keyOf = (name: string) => `uploads?${new URLSearchParams({ name })}`;

  const otherTabs = new BroadcastChannel(`${COURSE} files`);
  const changed = new Set<string>();

  /** Take in a file that has been added, or with no bytes removed. */
  function update(name: string, bytes?: Bytes): void {
    changed.add(name);
    if (bytes) files[name] = bytes;
    else delete files[name];
    list();
    listener.onChange();
  }

  /** The list changes last, so what it shows is there after a reload. */
  async function save(name: string, bytes?: Bytes): Promise<void> {
    try {
      const cache = await open();
      await (bytes ? cache.put(keyOf(name), new Response(bytes)) : cache.delete(keyOf(name)));
    } finally {
      update(name, bytes);
      otherTabs.postMessage({ name, bytes });
    }
  }

  function list(): void {
    runtime.setUploads(files);
    const items = Object.entries(files).map(([name, bytes]) => {
      const remove = button(gettext("Remove"), () => {
        save(name).catch(() => {});
        find("#upload").focus();
      });
      remove.setAttribute("aria-label", gettext("Remove {name}", { name }));
      return element("li", {}, element("code", {}, name), ` ${sizeInWords(bytes.length)} `, remove);
    });
    find("#uploads").replaceChildren(...items);
  }

  async function add(file: File): Promise<void> {
    const name = freeName(file.name.normalize());
    const others = Object.entries(files).filter(([other]) => other !== name);
    if (others.reduce((sum, [, bytes]) => sum + bytes.length, file.size) > MOST_BYTES) {
      const values = { name, size: sizeInWords(file.size), most: MOST_BYTES / 1e6 };
      return notify(
        "upload",
        gettext(
          "{name} was not added: it has {size}. Your files can come to {most} MB in all.",
          values,
        ),
      );
    }
    const contents = await file.arrayBuffer().catch(() => undefined);
    if (!contents)
      return notify("upload", gettext("{name} could not be read. Is it a folder?", { name }));
    if (name !== file.name.normalize()) tellOfRenaming(file.name, name);
    await save(name, new Uint8Array(contents)).catch(() =>
      notify("upload", gettext("{name} could not be saved. It lasts until you leave.", { name })),
    );
    announce(gettext("Added {name}.", { name }));
  }

  async function readStored(): Promise<void> {
    const cache = await open();
    for (const request of await cache.keys()) {
      const contents = await (await cache.match(request))?.arrayBuffer();
      const name = new URL(request.url).searchParams.get("name");
      if (name && contents && !changed.has(name)) files[name] = new Uint8Array(contents);
    }
    // A new edition of the course may have taken a name.
    for (const [name, bytes] of Object.entries(files)) {
      let free = freeName(name);
      if (free === name) continue;
      while (free in files) free = freeName(`my-${free}`);
      tellOfRenaming(name, free);
      await save(free, bytes);
      await save(name);
    }
  }

  otherTabs.onmessage = ({ data }) => update(data.name, data.bytes);
  const listed = readStored()
    .catch(() => {}) // Storage is denied, so there are none.
    .then(list);
  runtime.holdRuns(listed);
  onFiles(find("#upload"), async (picked) => {
    await listed;
    for (const file of picked)
      await (/\.ipynb$/i.test(file.name) ? listener.onNotebook(file) : add(file));
  });
}

function tellOfRenaming(name: string, free: string): void {
  notify(
    "upload",
    gettext("The course has its own {name}, so your file is called {other}.", {
      name,
      other: free,
    }),
  );
}
