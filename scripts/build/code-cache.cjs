// Shared by the build, which writes V8's compiled code beside a script, and the launcher, which reads it.
/* eslint-disable @typescript-eslint/no-require-imports -- CommonJS */
const { Script } = require("node:vm");
const { crc32 } = require("node:zlib");

const CHECKSUM_BYTES = 4;

/** V8 checks its own version and the source's length, but would run code made from other text or on another system. */
function checksum(source, code) {
  return crc32?.(code, crc32(source, crc32(`${process.version} ${process.platform} ${process.arch}`)));
}

/** Evaluates to a CommonJS module's function. A cache that is absent or does not fit only costs time. */
function compile(source, filename, cache) {
  const code = cache?.subarray(CHECKSUM_BYTES);
  const fits = code?.length > 0 && cache.readUInt32LE() === checksum(source, code);
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  return new Script(wrapped, { filename, cachedData: fits ? code : undefined });
}

function cacheOf(script, source) {
  const code = script.createCachedData();
  const header = Buffer.alloc(CHECKSUM_BYTES);
  header.writeUInt32LE(checksum(source, code));
  return Buffer.concat([header, code]);
}

module.exports = { cacheOf, compile };
