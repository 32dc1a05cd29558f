/** The numbers of a box plot, by the names that a reader sees. */

import { gettext } from "../language";
import type { Box } from "./spec";

export function namedStatistics({ statistics }: Box): [name: string, value: number][] {
  const names: Record<string, string> = {
    high: gettext("upper whisker"),
    q3: gettext("upper quartile"),
    median: gettext("median"),
    q1: gettext("lower quartile"),
    low: gettext("lower whisker"),
    mean: gettext("mean"),
  };
  return Object.entries(statistics).map(([key, value]) => [names[key] ?? key, value]);
}
