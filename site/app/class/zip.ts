/** List the files in a zip. Each is unpacked only when it is read. */

import { BlobReader, BlobWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import type { Source } from "./picking";

/** zip.js fails an entry that unpacks to more than its stated size, so `size` can be relied on. */
export async function* filesInZip(zip: Source): AsyncGenerator<Source> {
  const reader = new ZipReader(new BlobReader(await zip.read()), {
    useWebWorkers: false,
    checkCrc32: true,
    filenameValidation: "tolerant", // Nothing is written under these names.
  });
  for await (const entry of reader.getEntriesGenerator()) {
    if (entry.directory) continue;
    yield {
      path: `${zip.path}/${entry.filename.replaceAll("\\", "/")}`,
      size: entry.uncompressedSize,
      read: () => entry.getData(new BlobWriter()),
    };
  }
}
