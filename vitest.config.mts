import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const files = readdirSync("test", { recursive: true, encoding: "utf8" })
  .map((file) => `test/${file.replaceAll("\\", "/")}`)
  .filter((file) => file.endsWith(".test.ts") && !/^test\/(cluster|package)\//.test(file));
const mocksModules = (file: string): boolean => /\bvi\.(mock|doMock)\(/.test(readFileSync(file, "utf8"));

export default defineConfig({
  test: {
    globalSetup: "test/support/temporary-folder.ts",
    testTimeout: 120_000,
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: "100%",
    // Loading the source takes longer than most files' tests, so only those that mock a module load it for themselves.
    projects: [
      { extends: true, test: { name: "shared", include: files.filter((file) => !mocksModules(file)), isolate: false } },
      { extends: true, test: { name: "isolated", include: files.filter(mocksModules) } },
    ],
  },
});
