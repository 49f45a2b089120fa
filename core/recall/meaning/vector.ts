/** A direction, in one signed byte a dimension. */
export interface Vector {
  readonly values: Int8Array;
  readonly norm: number;
}

export const vectorOf = (values: Int8Array): Vector => ({ values, norm: Math.sqrt(dot(values, values)) });

/** Scaled so that the largest part uses the whole byte. Only the direction counts, so the scale is not kept. */
export function quantise(exact: ArrayLike<number>): Vector {
  const parts = Float64Array.from(exact);
  const largest = parts.reduce((most, part) => Math.max(most, Math.abs(part)), 0) || 1;
  return vectorOf(Int8Array.from(parts, (part) => Math.round((part / largest) * 127)));
}

/** The cosine of the angle between two vectors of one length; 0 if either has no direction. */
export const similarity = (a: Vector, b: Vector): number => dot(a.values, b.values) / (a.norm * b.norm || 1);

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}
