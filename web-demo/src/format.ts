export const MIB = 2 ** 20;

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Such as 2¹⁶ for 65,536. */
export function powerOfTwo(n: number): string {
  return `2${String(Math.log2(n)).replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])}`;
}

/** Such as 65,536. The first call of `toLocaleString` would hold the page's thread while it loads the locale. */
export const grouped = (value: number): string =>
  value < 1000 ? String(value) : String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** One decimal below 100 and none above, which is as fine as these measurements are. */
export const figure = (value: number): string =>
  value < 99.95 ? value.toFixed(1) : grouped(Math.round(value));

export const milliseconds = (ms: number): string => `${figure(ms)}\u00a0ms`;

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export const counted = (count: number, noun: string): string =>
  `${grouped(count)}\u00a0${noun}${count === 1 ? "" : "s"}`;

export function byteSize(bytes: number): string {
  if (bytes < MIB) return `${Math.ceil(bytes / 1024)}\u00a0KiB`;
  const [unit, name] = bytes >= 1024 * MIB ? [1024 * MIB, "GiB"] : [MIB, "MiB"];
  return `${Number((bytes / unit).toFixed(1))}\u00a0${name}`;
}

export const optional = (value: number | undefined, format: (value: number) => string) =>
  value === undefined ? undefined : format(value);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
