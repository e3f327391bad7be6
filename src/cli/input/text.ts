import { createReadStream, readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../util/input-error";
import { causeOf } from "../files";
import { makeRoomFor, tuneForInput } from "../v8-flags";

export const STDIN = "-";
/** V8's strings end a little above this. */
export const LARGEST_INPUT = 500_000_000;

/** How messages name an input. */
export function nameOf(file: string): string {
  return file === STDIN ? "standard input" : `\`${file}\``;
}

/** The text of a file, a pipe or standard input. `hint` says what belongs there, should there be none. */
export async function readText(file: string, hint: string): Promise<string> {
  try {
    const text = decode(await readBytes(file, hint));
    await makeRoomFor(text.length);
    return text;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot read ${nameOf(file)}: ${causeOf(error)}`, hint);
  }
}

export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

export function tooLarge(name: string): InputError {
  return new InputError(
    `${name} is over the limit of ${LARGEST_INPUT / 1e6} MB`,
    "check it in parts: `terraform plan -target=module.NAME -out=tfplan` plans one module",
  );
}

async function readBytes(file: string, hint: string): Promise<Buffer> {
  if (file === STDIN) {
    if (process.stdin.isTTY) throw new InputError("standard input is a terminal, and no file was named", hint);
    return collect(process.stdin, file);
  }
  const stats = statSync(file);
  if (stats.isDirectory()) throw new InputError(`${nameOf(file)} is a directory`, hint);
  if (stats.size > LARGEST_INPUT) throw tooLarge(nameOf(file));
  await tuneForInput(stats.size);
  return stats.isFile() ? readFileSync(file) : collect(createReadStream(file), file);
}

/** A pipe does not tell its size beforehand. */
async function collect(stream: AsyncIterable<Buffer>, file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > LARGEST_INPUT) throw tooLarge(nameOf(file));
    chunks.push(chunk);
  }
  await tuneForInput(size);
  return Buffer.concat(chunks, size);
}
