/**
 * The address of an embedded cell: `embed-cell.html#embed=CELL`, with `&theme=` and `&like=` if
 * needed. That page passes the fragment on to the cell's lesson.
 */

export interface Address {
  /** The cell's `data-cell`. */
  embed: string;
  /** "light" or "dark". Without it, the reader's own setting applies. */
  theme?: string;
  /** A fingerprint, which finds the cell again if its id was made from code that has changed. */
  like?: string;
}

export function fragmentOf(address: Address): string {
  const { embed, ...options } = address;
  const fields = [["embed", embed], ...Object.entries(options).filter(([, value]) => value)];
  return `#${new URLSearchParams(fields)}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

export function addressIn(fragment: string): Address {
  return { embed: "", ...Object.fromEntries(new URLSearchParams(fragment.slice(1))) };
}
