/** Colours for both themes. They live here and not in CSS because pixels and downloads need them. */

import { bisectRight, hsl, interpolateRgb, interpolateViridis, lab, type RGBColor, rgb } from "d3";
import { COLORMAPS } from "./colormaps";
import { at, type Shading } from "./spec";

export const INK = "var(--ink)";
export const MUTED = "var(--muted)";
export const RULE = "var(--rule)";
export const PAPER = "var(--paper)";

/** matplotlib's order of hues, in shades after Okabe and Ito: [light theme, dark theme]. */
const PAIRS: Record<string, [string, string]> = {
  C0: ["#1769b0", "#5aa9f0"],
  C1: ["#d97e00", "#f5b043"],
  C2: ["#009c7d", "#3fd0b0"],
  C3: ["#b82e24", "#e8604c"],
  C4: ["#a371d1", "#c9a9f5"],
  C5: ["#74492e", "#b58a68"],
  C6: ["#d6659e", "#f29cc6"],
  C7: ["#747b85", "#9aa1ab"],
  C8: ["#8f9112", "#c6c94f"],
  C9: ["#1aa0c4", "#8adcf0"],
  black: ["#1c2026", "#e4e7eb"],
  white: ["#ffffff", "#16181d"],
};

function pair(name: string): [string, string] {
  const known = PAIRS[name];
  if (known) return known;
  // Any other dark colour is lightened until it shows on a dark page. Pure blue would turn violet.
  const light = hsl(name);
  if (!(lab(light).l < 48)) return [name, name];
  if (Math.abs(light.h - 240) < 5) light.h = 222;
  while (lab(light).l < 58) light.l += 0.02;
  return [name, light.formatRgb()];
}

/** A recorded colour as CSS. Over an image, which is the same in both themes, it is `fixed`. */
export function paint(name: string, fixed = false): string {
  const [light, dark] = pair(name);
  if (fixed || light === dark) return light;
  return name === "white" ? PAPER : `light-dark(${light},${dark})`;
}

/** One shade that shows in both themes, for pixels. */
export function midtone(name: string): RGBColor {
  return name === "none" ? rgb(0, 0, 0, 0) : rgb(interpolateRgb(...pair(name))(0.4)).clamp();
}

const PRINTED: Record<string, string> = {
  [INK]: "#1c2026",
  [MUTED]: "#59616c",
  [RULE]: "#dde1e6",
  [PAPER]: "#ffffff",
};

/** The light theme's value of a colour attribute, which means the same outside the page. */
export function standalone(color: string): string {
  return PRINTED[color] ?? /^light-dark\(([^,]+),/.exec(color)?.[1] ?? color;
}

const SHADES = 256;
const ramps = new Map<string, RGBColor[]>();

function ramp({ kind, filled, scale: { cmap } }: Shading): RGBColor[] {
  // Thin marks leave out the ends of the default map, each of which vanishes in one theme.
  const thin = !cmap && kind !== "image" && !filled;
  const key = cmap ?? String(thin);
  let shades = ramps.get(key);
  if (!shades) {
    const name = (cmap ?? "viridis").replace(/_r$/, "");
    const colorAt = COLORMAPS[name] ?? interpolateViridis;
    const [from, to] = thin ? [0.25, 0.85] : cmap?.endsWith("_r") ? [1, 0] : [0, 1];
    shades = Array.from({ length: SHADES }, (_, i) =>
      rgb(colorAt(from + ((to - from) * i) / (SHADES - 1))),
    );
    ramps.set(key, shades);
  }
  return shades;
}

export type Shader = (value: number) => RGBColor | undefined;

/** The colour of a value on a continuous scale. Gaps have none. */
export function smoothShader(shading: Shading): Shader {
  const shades = ramp(shading);
  const [low, high] = shading.scale.limits;
  const perUnit = high > low ? SHADES / (high - low) : 0;
  return (value) =>
    Number.isFinite(value)
      ? shades[Math.max(0, Math.min(SHADES - 1, Math.floor((value - low) * perUnit)))]
      : undefined;
}

/** The recorded colour of each contour line or, when filled, of each band between two levels. */
export function levelColors(shading: Shading): string[] {
  const { colors, filled } = shading;
  const levels = shading.levels ?? [];
  const shade = smoothShader(shading);
  return (filled ? levels.slice(1) : levels).map((level, k) => {
    const value = filled ? (at(levels, k) + level) / 2 : level;
    return colors?.[k % colors.length] ?? shade(value)?.formatHex() ?? "none";
  });
}

/** Which band between levels holds a value: -1 below them all, and their number above. */
export function bandOf(levels: number[], value: number): number {
  return value === levels.at(-1) ? levels.length - 2 : bisectRight(levels, value) - 1;
}
