import { setFlagsFromString } from "node:v8";
import { cacheOf, compile } from "./code-cache.cjs";

/** A script's compiled code, for the launcher. */
export function precompile(name, source) {
  // V8 compiles a function when it is first called, and accepts a cache only under the flags that it was saved with.
  setFlagsFromString("--no-lazy");
  const script = compile(source, name);
  setFlagsFromString("--lazy");
  return cacheOf(script, source);
}
