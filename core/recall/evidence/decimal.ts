/** Exactly `digits` × 10^-`scale`. */
export interface Decimal {
  readonly digits: bigint;
  readonly scale: number;
}

/** `whole` and `fraction` hold digits only. */
export const decimal = (whole: string, fraction = ""): Decimal => ({
  digits: BigInt(whole + fraction),
  scale: fraction.length,
});

export const times = ({ digits, scale }: Decimal, factor: number): Decimal => ({
  digits: digits * BigInt(factor),
  scale,
});

export function plus(a: Decimal, b: Decimal): Decimal {
  const scale = Math.max(a.scale, b.scale);
  const scaled = (each: Decimal) => each.digits * 10n ** BigInt(scale - each.scale);
  return { digits: scaled(a) + scaled(b), scale };
}

export const minus = (a: Decimal, b: Decimal): Decimal => plus(a, times(b, -1));

export const absolute = (value: Decimal): Decimal => times(value, value.digits < 0n ? -1 : 1);

export const isEqual = (a: Decimal, b: Decimal): boolean => minus(a, b).digits === 0n;

/** With a decimal point and no grouping. */
export function showDecimal(value: Decimal): string {
  const { digits, scale } = absolute(value);
  const text = String(digits).padStart(scale + 1, "0");
  return `${value.digits < 0n ? "-" : ""}${scale > 0 ? `${text.slice(0, -scale)}.${text.slice(-scale)}` : text}`;
}

const SPELLINGS = [
  /^(\d*)(?:[.,](\d+))?$/,
  /^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$/,
  /^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/,
  /^([1-9]\d{0,2}(?:[ '’\u00a0\u202f]\d{3})+)(?:[.,](\d+))?$/,
];

/** Every value that digits with separators have in English or German: one for "1.200,50", two for "1,200". */
export function readDigits(spelled: string): Decimal[] {
  const readings = SPELLINGS.flatMap((spelling) => {
    const [, whole, fraction] = spelling.exec(spelled) ?? [];
    return whole || fraction ? decimal(whole?.replace(/\D/g, "") ?? "", fraction) : [];
  });
  return readings.filter((reading, index) => readings.findIndex((other) => isEqual(other, reading)) === index);
}
