// V8's defaults suit a process that lives long and must not pause.

const LARGE_INPUT = 4_000_000;

/** The analysis takes about as long as V8 needs to optimize it. With fewer passes, the optimized code arrives sooner. */
const SLOW_PASSES = [
  "inlining",
  "inline-array-builtins",
  "escape",
  "load-elimination",
  "loop-peeling",
  "store-elimination",
];

const LARGE_INPUT_FLAGS = [
  // A marking pass would trail the whole parse, and find nothing to free.
  "--no-incremental-marking",
  ...SLOW_PASSES.map((pass) => `--no-turbo-${pass}`),
  // Node 20 optimizes so many functions that, on two cores, its threads crowd out the analysis. Later ones lack the flag.
  ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=300000"] : []),
].join(" ");

/** The heap that parsing and analyzing an input takes, for each of its bytes. */
const HEAP_PER_BYTE = 6;

/** Best called before the input is read, since holding its bytes starts a marking pass. */
export async function tuneForInput(bytes: number): Promise<void> {
  if (bytes >= LARGE_INPUT) (await import("node:v8")).setFlagsFromString(LARGE_INPUT_FLAGS);
}

/** For text that is about to be parsed. */
export async function makeRoomFor(bytes: number): Promise<void> {
  if (bytes < LARGE_INPUT) return;
  const [v8, { runInNewContext }] = [await import("node:v8"), await import("node:vm")];
  const growthPercent = Math.round((100 * HEAP_PER_BYTE * bytes) / v8.getHeapStatistics().used_heap_size);
  // V8 allows a heap that is already this large to grow as much by itself.
  if (growthPercent < 200) return;
  // Only a full collection sets the size at which the next is due, and one is cheap while the heap is small.
  v8.setFlagsFromString(`--expose-gc --heap-growing-percent=${growthPercent}`);
  runInNewContext("gc()");
  v8.setFlagsFromString("--heap-growing-percent=0");
}
