/** A figure as pycore.plotting records it. Sizes are in points, as in matplotlib. */

/** Float64 values in base64, or the same once unpacked. NaN and infinities are gaps. */
type Column = string | Float64Array;

export type Dash = "-" | "--" | "-." | ":";
export type Step = "pre" | "post" | "mid";
export type ColorScale = { cmap: string | null; limits: [number, number] };
export type Place = { x: number; y: number; inAxes: boolean };

/** The numbers of one box of a box plot, which stands at `at` and sums up `n` values. */
export type Box = {
  at: number;
  horizontal: boolean;
  n: number;
  /** By the keys low, q1, median, q3, high and perhaps mean. Empty if `n` is 0. */
  statistics: Record<string, number>;
};

type Common = {
  label: string;
  alpha: number;
  zorder: number;
  /** The control whose points these are, and what to say about them. */
  control?: { label: string; remark: string };
  /** A box's outline carries its numbers. Its other marks follow it, and have `boxPart`. */
  box?: Box;
  boxPart?: "line" | "outliers";
};
/** `colors`, if there, is taken in turn by the parts of the mark. */
type Painted = { color: string; colors?: string[] };

export type Series<C extends Column = Float64Array> = Common &
  Painted & {
    kind: "line" | "points";
    x: C;
    y: C;
    dash: Dash | null;
    width?: number;
    step?: Step | null;
    marker: string | null;
    size: number;
    face: string | null;
    edge: string | null;
    edgeWidth: number;
    areas?: C;
    values?: C;
    scale?: ColorScale;
  };

export type Band<C extends Column = Float64Array> = Common &
  Painted & { kind: "band"; x: C; y: C; y2: C; step: Step | null } & Outlined;

type Outlined = { edge: string | null; width: number };
/** Along the axis named by `across`, places are fractions of the panel. */
type Between<C> = Common & Painted & { x: C; y: C; x2: C; y2: C; across: "x" | "y" | null };

export type Segments<C extends Column = Float64Array> = Between<C> & {
  kind: "segments";
  dash: Dash | null;
  width: number;
  cap: number;
  /** False for error bars and stalks, which are part of another mark. */
  nameable?: boolean;
};

export type Bars<C extends Column = Float64Array> = Between<C> &
  Outlined & { kind: "bars"; horizontal?: boolean; parted?: boolean; centres?: C; lengths?: C };

/** What decides the colour of a value, in a mark and in its colour bar. */
export type Shading = {
  kind: string;
  scale: ColorScale;
  levels?: number[] | null;
  filled?: boolean | null;
  colors?: string[] | null;
};

/** `values` holds a row for each y. */
export type Contour<C extends Column = Float64Array> = Common &
  Shading & {
    kind: "contour";
    x: C;
    y: C;
    values: C;
    levels: number[];
    numbered: boolean;
    width?: number;
    dash?: Dash | null;
  };

/** `x` and `y` each run from the outer edge of the first cell to that of the last. */
export type Picture<C extends Column = Float64Array> = Common &
  Shading & { kind: "image"; x: C; y: C; values: C; columns: number };

export type Note = Common & {
  kind: "text";
  text: string;
  at: Place;
  offset: [number, number];
  color: string;
  size: number;
  bold: boolean;
  ha: "left" | "center" | "right";
  va: "baseline" | "bottom" | "center" | "top";
  rotation: number;
  arrow: { to: Place; head: boolean; color: string; width: number } | null;
};

export type Mark<C extends Column = Float64Array> =
  Series<C> | Band<C> | Segments<C> | Bars<C> | Contour<C> | Picture<C> | Note;

export type Axis = {
  label: string;
  log: boolean;
  /** Places are days since 1970, in UTC. */
  dates?: boolean;
  limits: [number, number];
  /** The data are whole numbers, so the ticks should be too. */
  whole: boolean;
  ticks: number[] | null;
  names: string[] | null;
  rotation: number;
  grid: boolean;
};

export type Panel<C extends Column = Float64Array> = {
  /** The grid lines above, left of, below and right of the panel, counted from 0. */
  cell: [number, number, number, number];
  title: string;
  x: Axis;
  y: Axis;
  /** The frame's width over its height, where the axes have a fixed aspect. */
  shape: number | null;
  framed: boolean;
  /** The marks that the legend lists, by their places in `marks`. */
  legend: number[];
  legendTitle: string;
  colorbar: (Shading & { label: string }) | null;
  marks: Mark<C>[];
  summary: string[];
};

export type Figure<C extends Column = Float64Array> = {
  title: string;
  /** Width and height in inches. */
  size: [number, number] | null;
  rows: number[];
  columns: number[];
  panels: Panel<C>[];
};

export type FigureSpec = Figure<Column>;

const PACKED = new Set(["x", "y", "x2", "y2", "values", "areas", "centres", "lengths"]);

function unpackColumn(base64: Column): Float64Array {
  if (typeof base64 !== "string") return base64;
  const { fromBase64 } = Uint8Array as { fromBase64?: (text: string) => Uint8Array };
  if (fromBase64) return new Float64Array(fromBase64(base64).buffer);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}

export function unpack(spec: FigureSpec): Figure {
  const unpackMark = (mark: Mark<Column>) =>
    Object.fromEntries(
      Object.entries(mark).map(([k, v]) => [k, PACKED.has(k) ? unpackColumn(v as Column) : v]),
    ) as Mark;
  return { ...spec, panels: spec.panels.map((p) => ({ ...p, marks: p.marks.map(unpackMark) })) };
}

/** A shorter column is quicker to copy to another thread than to hand over. */
const LONG = 10_000;

/** The memory of a figure's long columns, which another thread can take with no copy. */
export function buffersOf({ panels }: Figure): ArrayBufferLike[] {
  const fields = panels.flatMap(({ marks }) => marks.flatMap(Object.values));
  const long = fields.filter((field) => field instanceof Float64Array && field.length > LONG);
  return long.map(({ buffer }) => buffer);
}

/** The value at an index, or NaN past the end. */
export function at(values: ArrayLike<number>, index: number): number {
  return values[index] ?? Number.NaN;
}
