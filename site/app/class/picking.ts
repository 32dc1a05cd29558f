/** Take the files that are picked or dropped, with all that is in any folder among them. */

/** A file on the teacher's device, or in an archive. */
export interface Source {
  /** With the folders and archives that it is in, and slashes between. */
  path: string;
  size: number;
  /** Only what is on the device has this. */
  file?: File;
  read(): Promise<ArrayBuffer>;
}

export type Sources = Iterable<Source> | AsyncIterable<Source>;

export function onPick(inputs: HTMLInputElement[], take: (sources: Sources) => void): void {
  for (const input of inputs) {
    const takePicked = () => {
      if (input.files?.length) take([...input.files].map((file) => sourceOf(file)));
      input.value = "";
    };
    input.onchange = takePicked;
    takePicked(); // Files may have been picked before this script arrived.
  }
  const showTarget = (isOver: boolean) => document.body.toggleAttribute("data-dropping", isOver);
  addEventListener("dragleave", () => showTarget(false));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(false);
    // The items can be read only during the event. A file that is not on disk has no entry.
    const items = [...event.dataTransfer.items];
    take(walk(items.flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? [])));
  });
}

function sourceOf(file: File, path = file.webkitRelativePath || file.name): Source {
  return { path, size: file.size, file, read: () => file.arrayBuffer() };
}

async function* walk(entries: (FileSystemEntry | File)[]): AsyncGenerator<Source> {
  for (const entry of entries) {
    if (entry instanceof File) yield sourceOf(entry);
    else if (entry.isFile) yield await fileAt(entry as FileSystemFileEntry);
    else yield* filesIn(entry as FileSystemDirectoryEntry);
  }
}

/** A file that cannot be opened fails when it is read, and so does not hold up the others. */
function fileAt(entry: FileSystemFileEntry): Promise<Source> {
  const path = entry.fullPath.slice(1);
  return new Promise((resolve) =>
    entry.file(
      (file) => resolve(sourceOf(file, path)),
      (error) => resolve({ path, size: 0, read: () => Promise.reject(error) }),
    ),
  );
}

async function* filesIn(folder: FileSystemDirectoryEntry): AsyncGenerator<Source> {
  const reader = folder.createReader();
  for (;;) {
    // Chromium gives 100 entries at a time.
    const some = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (!some.length) return;
    yield* walk(some);
  }
}
