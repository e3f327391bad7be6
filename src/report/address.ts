/** `[0]` or `["a"]`. A quoted key may hold dots, brackets and escaped quotes. */
const INSTANCE_KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;

export function withoutKeys(address: string): string {
  return address.replace(INSTANCE_KEY, "");
}
