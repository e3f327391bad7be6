#!/usr/bin/env node
// Becomes each bin. Compiling JavaScript is a third of a small run, so the scripts that every run needs come compiled.
/* eslint-disable @typescript-eslint/no-require-imports -- CommonJS */
/* global BIN, CACHED */
const { existsSync, readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { compile } = require("./code-cache.cjs");

const loaded = new Map();

function load(specifier) {
  if (!CACHED.includes(specifier)) return require(specifier);
  if (!loaded.has(specifier)) {
    const file = join(__dirname, specifier);
    const cache = existsSync(`${file}.cache`) ? readFileSync(`${file}.cache`) : undefined;
    const run = compile(readFileSync(file), file, cache).runInThisContext();
    const script = { exports: {} };
    run(script.exports, load, script, file, dirname(file));
    loaded.set(specifier, script.exports);
  }
  return loaded.get(specifier);
}
load.resolve = require.resolve;

load("./cli.js")[BIN]();
