import { Token } from "cdktf";
import { canonicalText, parseQuantity, quantity, wholeUnits } from "../src/model/quantity";
import { isKnown, PropChecks } from "./prop-checks";

const BYTE = wholeUnits(1);
const TOO_LARGE = quantity("8Ei").nanos;

/** An amount of storage. Every factory takes a token too. */
export class Size {
  static mebibytes(amount: number): Size {
    return Size.inUnit("mebibytes", amount, "Mi");
  }

  static gibibytes(amount: number): Size {
    return Size.inUnit("gibibytes", amount, "Gi");
  }

  static tebibytes(amount: number): Size {
    return Size.inUnit("tebibytes", amount, "Ti");
  }

  /** From a Kubernetes quantity, such as `"10Gi"`. */
  static parse(text: string): Size {
    const check: PropChecks = new PropChecks("Size.parse");
    check.text("text", text);
    if (/^\d{1,6}$/.test(text)) check.refuse("text", text, "without a unit that means bytes", `Write "${text}Gi"`);
    return Size.checked(text, (problem, wayOut) => check.refuse("text", text, problem, wayOut));
  }

  private static inUnit(factory: string, amount: number, unit: string): Size {
    const refuse = (problem: string, wayOut: string): never =>
      new PropChecks(`Size.${factory}`).refuse("amount", amount, problem, wayOut);
    if (!isKnown(amount)) return new Size(`${Token.asString(amount)}${unit}`);
    if (!Number.isFinite(amount)) refuse("it must be a number", "Use `Size.parse` for text");
    return Size.checked(`${amount}${unit}`, refuse);
  }

  private static checked(text: string, refuse: (problem: string, wayOut: string) => never): Size {
    if (!isKnown(text)) return new Size(Token.asString(text));
    const parsed = parseQuantity(text) ?? refuse("Kubernetes has no such quantity", 'Write it like "500Mi" or "10Gi"');
    if (parsed.nanos <= 0n || parsed.nanos >= TOO_LARGE)
      refuse("Kubernetes takes only sizes above zero and below 8Ei", "Give the volume's real size");
    if (parsed.nanos % BYTE !== 0n) refuse("that is no whole number of bytes", "Use a whole number of Mi or Gi");
    // A manifest must spell it as the API server will, or the provider reports an inconsistent result.
    return new Size(canonicalText(parsed));
  }

  private constructor(private readonly text: string) {}

  /** The Kubernetes quantity. */
  toString(): string {
    return this.text;
  }
}
