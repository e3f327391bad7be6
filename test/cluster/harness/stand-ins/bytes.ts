export const GIB = 2 ** 30;

/** The size of a quantity as the API server writes it. */
export function bytes(quantity: string): number {
  const [, amount, prefix, binary] = /^(.*?)([mkKMGTPE]?)(i?)$/.exec(quantity) ?? [];
  const power = prefix === "m" ? -1 : prefix ? "KMGTPE".indexOf(prefix.toUpperCase()) + 1 : 0;
  return Math.ceil(Number(amount) * (binary ? 1024 : 1000) ** power);
}
