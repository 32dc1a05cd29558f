/** Dates on an axis, where a place is a number of days since 1970. They are written as in ISO 8601. */

import { range, utcTicks } from "d3";
import type { Axis } from "./spec";

const DAY = 86_400_000;

/** The date and the time of day, as 2024-01-31 and 09:30:00.000. */
function parts(days: number): [string, string] {
  const moment = new Date(Math.round(days * DAY));
  if (Number.isNaN(moment.getTime())) return [String(days), "00:00:00.000"];
  const [date = "", time = ""] = moment.toISOString().slice(0, -1).split("T");
  return [date, time];
}

/** The texts without the longest of some endings that they all have. */
function shortened(texts: string[], endings: string[]): string[] {
  const shared = endings.find((ending) => texts.every((text) => text.endsWith(ending)));
  return texts.map((text) => text.slice(0, text.length - (shared?.length ?? 0)));
}

/** The times, as exactly as they need to be given: empty if all are midnight. */
function times(places: number[]): string[] {
  const full = places.map((days) => parts(days)[1]);
  return shortened(full, ["00:00:00.000", ":00.000", ".000"]);
}

export function formatDate(days: number): string {
  return `${parts(days)[0]} ${times([days])[0]}`.trim();
}

/** A time has its date below it where the day changes, or else at the first tick. */
function labelled(values: number[]) {
  const [dates, clock] = [values.map((days) => parts(days)[0]), times(values)];
  // A single tick cannot show its own unit, so it keeps its whole date.
  if (!clock[0]) return { values, labels: shortened(dates, dates[1] ? ["-01-01", "-01"] : []) };
  const isDated = (i: number) => (i ? dates[i] !== dates[i - 1] : dates[0] === dates.at(-1));
  return { values, labels: clock.map((time, i) => (isDated(i) ? `${time}\n${dates[i]}` : time)) };
}

/**
 * Ticks at round years, months, days or times, from about `most` of them down to one. Where the
 * next unit would leave fewer than three, every second or third tick of this unit is taken instead.
 */
export function dateTicks({ limits, whole }: Axis, most: number) {
  const [first, last] = [new Date(limits[0] * DAY), new Date(limits[1] * DAY)];
  const round = (count: number) => {
    const values = utcTicks(first, last, count).map((moment) => moment.getTime() / DAY);
    const midnights = values.filter(Number.isInteger);
    return whole && midnights.length > 1 ? midnights : values;
  };
  const choices = range(most, 0, -1)
    .map(round)
    .filter((values) => values.length >= 3);
  const coarsest =
    choices.at(-1) ?? [2, 3, 4].map((k) => round(k * most)).find((v) => v.length > 1) ?? limits;
  const thinned = range(1, coarsest.length + 1).map((stride) =>
    coarsest.filter((_, i) => i % stride === 0),
  );
  return [...choices, ...thinned].map(labelled);
}
