/** Names that the page and the service worker share. */

const scope = new URL(".", location.href).pathname;

export const DOWNLOADING = `likelab-downloading ${scope}`;

/** The cache of decompressed Python files and the snapshot. All of it can be made again. */
export const UNPACKED = `likelab-unpacked ${scope}`;
