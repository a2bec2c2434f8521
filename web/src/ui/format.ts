const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const THOUSANDTHS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 });

export const whole = (value: number): string => WHOLE.format(value);
export const decimal = (value: number): string => TENTHS.format(value);
export const precise = (value: number): string => THOUSANDTHS.format(value);
export const hex = (value: number): string => `0x${value.toString(16).padStart(4, "0")}`;
export const percent = (part: number, all: number): number => (all ? (100 * part) / all : 0);
export const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function duration(picoseconds: number): string {
  const step = Math.min(Math.max(Math.floor(Math.log10(picoseconds) / 3), 1), 4);
  const value = Number((picoseconds / 1000 ** step).toPrecision(4));
  return `${value} ${["ns", "µs", "ms", "s"][step - 1]}`;
}

/** The end of a name tells most. */
export function shortened(name: string, most: number): string {
  return name.length <= most ? name : `…${name.slice(1 - most)}`;
}
