import { toolsBin } from "./tools";

/** Fails the whole suite once, before any test, where the tools are missing. */
export function setup() {
  toolsBin();
}
