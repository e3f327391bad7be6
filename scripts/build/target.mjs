/** esbuild's settings for every output. `import()` becomes `require()`, since starting Node's ES module loader is slow. */
export const TARGET = { platform: "node", target: "node20", format: "cjs", supported: { "dynamic-import": false } };
