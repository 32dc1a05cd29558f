/** List the files in a zip. Each is unpacked only when it is read. */

import { BlobReader, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import type { Source } from "./picking";

/** A larger zip stays on disk and is read piece by piece, which is slower. */
const LARGEST_IN_MEMORY = 100e6;

/** zip.js fails an entry that unpacks to more than its stated size, so `size` can be relied on. */
export async function* filesInZip(zip: Source): AsyncGenerator<Source> {
  const contents =
    zip.file && zip.size > LARGEST_IN_MEMORY
      ? new BlobReader(zip.file)
      : new Uint8ArrayReader(new Uint8Array(await zip.read()));
  const reader = new ZipReader(contents, {
    useWebWorkers: false,
    checkCrc32: true,
    filenameValidation: "tolerant", // Nothing is written under these names.
  });
  for await (const entry of reader.getEntriesGenerator()) {
    if (entry.directory) continue;
    yield {
      path: `${zip.path}/${entry.filename.replaceAll("\\", "/")}`,
      size: entry.uncompressedSize,
      read: () => entry.arrayBuffer(),
    };
  }
}
