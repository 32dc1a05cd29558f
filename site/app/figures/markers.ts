/** matplotlib's markers, as polygons for a marker of radius 1. */

export type Polygon = [number, number][];

function ring(corners: number, degrees: number, ...radii: number[]): Polygon {
  return Array.from({ length: corners }, (_, i) => {
    const angle = (degrees / 180 + (2 * i) / corners) * Math.PI;
    const radius = radii[i % radii.length] ?? 1;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

/** The ends of `count` arms of some half-thickness, joined at the middle. */
function arms(count: number, degrees: number, half: number): Polygon {
  return ring(count, degrees, 1).flatMap(([x, y]): Polygon => {
    const [tipX, tipY] = [1.15 * x, 1.15 * y];
    return [
      [tipX + half * y, tipY - half * x],
      [tipX - half * y, tipY + half * x],
      [half * (x - y), half * (y + x)],
    ];
  });
}

const SHAPES: Record<string, Polygon> = {
  s: ring(4, 45, 1.25),
  D: ring(4, 0, 1.3),
  d: ring(4, 0, 1.3, 0.8),
  "^": ring(3, 0, 1.3),
  ">": ring(3, 90, 1.3),
  v: ring(3, 180, 1.3),
  "<": ring(3, 270, 1.3),
  p: ring(5, 0, 1.15),
  h: ring(6, 0, 1.1),
  H: ring(6, 30, 1.1),
  "*": ring(10, 0, 1.4, 0.6),
  "+": arms(4, 0, 0.2),
  x: arms(4, 45, 0.2),
  P: arms(4, 0, 0.4),
  X: arms(4, 45, 0.4),
  "|": arms(2, 0, 0.16),
  _: arms(2, 90, 0.16),
};

/** A marker's outline, or undefined for the round ones. */
export function shapeOf(marker: string): Polygon | undefined {
  return SHAPES[marker];
}

/** The radius in pixels of a marker whose size is in points. */
export function radiusOf(marker: string, size: number): number {
  return marker === "," ? 0.7 : size * (marker === "." ? 0.35 : 0.6);
}
