import { expect, it } from "vitest";
import { canonicalText, compareQuantities, parseQuantity, quantity } from "../../src/model/quantity";

it.each([
  ["1Gi", "1024Mi", 0],
  ["1Gi", "1073741824", 0],
  ["1.5Gi", "1536Mi", 0],
  [".5Gi", "512Mi", 0],
  ["1e9", "1G", 0],
  ["1E3", "1k", 0],
  ["1E", "1000P", 0],
  ["+1.", "1000m", 0],
  ["0.1n", "1n", 0],
  ["10G", "10Gi", -1],
  ["500m", "500M", -1],
  ["-1Gi", "0", -1],
  ["9007199254740993", "8Pi", 1],
])("%s against %s is %i", (a, b, order) => {
  expect(compareQuantities(quantity(a), quantity(b))).toBe(order);
});

it.each(["", "Gi", ".", "1GB", "1gi", "1K", "1ki", "1 Gi", " 1Gi", "1Gi\n", "1,5Gi", "1e", "1e1.5", "0x10", "1.2.3"])(
  "%j is no quantity",
  (text) => expect(parseQuantity(text)).toBeUndefined(),
);

it.each([
  ["5Gi", "5Gi"],
  ["1000Mi", "1000Mi"],
  ["1024Mi", "1Gi"],
  ["1024Gi", "1Ti"],
  ["1.5Gi", "1536Mi"],
  ["0.5Ki", "512"],
  ["0.1Gi", "107374182400m"],
  ["1024M", "1024M"],
  ["1000M", "1G"],
  ["1.5G", "1500M"],
  ["1000000", "1M"],
  ["1073741824", "1073741824"],
  ["1e9", "1e9"],
  ["0Gi", "0"],
])("the API server stores %s as %s", (written, stored) => {
  expect(canonicalText(quantity(written))).toBe(stored);
});
