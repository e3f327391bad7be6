// Preloaded into each measured process: reports its peak resident memory, in kB, on descriptor 3.
process.on("exit", () => process.getBuiltinModule("fs").writeSync(3, String(process.resourceUsage().maxRSS)));
