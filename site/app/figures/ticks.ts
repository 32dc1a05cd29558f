/** Which of d3's ticks to label so that they fit, and how to write them. */

import { format, max, precisionFixed, ticks as roundValues, scaleLog } from "d3";
import { gettext } from "../language";
import { dateTicks, formatDate } from "./dates";
import { textWidth, truncated } from "./labels";
import { type Axis, at } from "./spec";
import { scaleOf } from "./view";

export type Ticks = { values: number[]; labels: string[]; rotation: number };

const LINE = 14;
/** The width in pixels past which the name of a tick is cut short. */
const WIDEST_NAME = 160;

export function widestLabel({ labels }: Ticks): number {
  return Math.ceil(max(labels, (label) => textWidth(label)) ?? 0);
}

/** 1.5e-7 as 1.5×10⁻⁷. */
function scientific(value: number, digits: number): string {
  if (value === 0) return "0";
  const [mantissa = "", exponent] = format(`.${Math.max(0, digits)}~e`)(value).split("e");
  const raised = [...String(Number(exponent))].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(c)] ?? "⁻").join("");
  return `${mantissa.replace(/^(−?)1$/, "$1") + (/^−?1$/.test(mantissa) ? "" : "×")}10${raised}`;
}

function isExtreme(size: number): boolean {
  return size >= 1e7 || (size > 0 && size < 1e-4);
}

export function formatValue(value: number, digits = 5): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return gettext("no value");
  if (isExtreme(size)) return scientific(value, digits - 1);
  // Years have no comma.
  return format(size >= 1e4 ? `,.${Math.max(digits, 7)}~r` : `.${Math.max(digits, 4)}~r`)(value);
}

/** A value on an axis, by name if it has one, and with enough digits to tell it from its neighbours. */
export function formatOn({ ticks, names, limits, log, dates }: Axis, value: number): string {
  const name = ticks && names?.[ticks.indexOf(value)];
  if (dates && Number.isFinite(value)) return name || formatDate(value);
  const zoom = log ? 0 : Math.log10(Math.abs(value / (limits[1] - limits[0])));
  return name || formatValue(value, 4 + Math.min(11, Math.max(0, Math.ceil(zoom))));
}

function linearTicks(axis: Axis, count: number): Pick<Ticks, "values" | "labels"> {
  let values = roundValues(...axis.limits, count);
  const whole = values.filter(Number.isInteger);
  if (axis.whole && whole.length > 2) values = whole;
  else if (axis.whole && whole.length === 2 && whole.length < values.length - 2) values = whole;
  const size = max(values, Math.abs) ?? 0;
  const step = Math.abs(at(values, 1) - at(values, 0)) * 1.001 || size || 1;
  const digits = Math.floor(Math.log10(size)) - Math.floor(Math.log10(step));
  const fixed = format(`${size >= 1e4 ? "," : ""}.${precisionFixed(step)}f`);
  const label = (v: number) => (isExtreme(size) ? scientific(v, digits) : v ? fixed(v) : "0");
  return { values, labels: values.map(label) };
}

function logTicks(axis: Axis, count: number): Pick<Ticks, "values" | "labels"> {
  const scale = scaleLog(axis.limits, [0, 1]);
  const decades = Math.abs(Math.log10(axis.limits[1]) - Math.log10(axis.limits[0]));
  if (decades < 1) return linearTicks(axis, count);
  const leading = decades * 2.5 > count && decades >= 2 ? /^1e/ : /^[125]e/;
  const values = scale.ticks(count).filter((v) => leading.test(v.toExponential(0)));
  const powers = values.some((v) => v >= 1e6 || v < 1e-3);
  return { values, labels: values.map((v) => (powers ? scientific(v, 0) : formatValue(v))) };
}

function fits(axis: Axis, ticks: Ticks, length: number, upright: boolean): boolean {
  const { place } = scaleOf(axis, length, false);
  const size = (i: number) =>
    upright || ticks.rotation
      ? LINE
      : textWidth(ticks.labels[i] ?? "", 12, axis.names ? 0.875 : 1) + 7;
  return ticks.values.every(
    (value, i) =>
      !i || Math.abs(place(value) - place(at(ticks.values, i - 1))) >= (size(i) + size(i - 1)) / 2,
  );
}

function givenTicks(axis: Axis, places: number[]): Pick<Ticks, "values" | "labels"> {
  const { place } = scaleOf(axis, 1, false);
  const shown = places
    .map((value, i) => ({ value, label: axis.names?.[i] ?? formatOn(axis, value) }))
    .filter(({ value }) => Math.abs(place(value) - 0.5) <= 0.5 + 1e-9)
    .sort((a, b) => a.value - b.value);
  const labels = shown.map((t) => truncated(t.label, WIDEST_NAME));
  return { values: shown.map((t) => t.value), labels };
}

/** Ticks whose labels do not collide on an axis at least `length` pixels long. */
export function chooseTicks(axis: Axis, length: number, upright: boolean): Ticks {
  let { rotation } = axis;
  if (axis.ticks) {
    const all = givenTicks(axis, axis.ticks);
    if (axis.names && !upright && !fits(axis, { ...all, rotation }, length, upright))
      rotation ||= 45;
    for (let stride = 1; ; stride = Math.ceil(stride * 1.1)) {
      const some = <T>(items: T[]) => items.filter((_, i) => i % stride === 0);
      const ticks = { values: some(all.values), labels: some(all.labels), rotation };
      if (fits(axis, ticks, length, upright)) return ticks;
    }
  }
  const most = Math.max(3, Math.round(length / (upright ? 42 : 64)));
  for (const choice of axis.dates ? dateTicks(axis, most) : []) {
    if (fits(axis, { ...choice, rotation }, length, upright)) return { ...choice, rotation };
  }
  for (let count = most; ; count--) {
    const ticks = { ...(axis.log ? logTicks : linearTicks)(axis, count), rotation };
    if (count === 1 || fits(axis, ticks, length, upright)) return ticks;
  }
}
