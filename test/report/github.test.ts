import { describe, expect, it } from "vitest";
import { finding, outcome, plan, show, times, TROUBLED } from "./outcomes";

describe("workflow annotations", () => {
  it("put a finding on its line, with its fix", async () => {
    const [annotation, ...rest] = (await show("github", TROUBLED)).trimEnd().split("\n");
    expect(annotation).toMatch(
      /^::error file=db\/storage.tf,line=14,endLine=14,col=9,endColumn=25,title=volume-too-small::claim `db\/data` cannot/,
    );
    expect(annotation).toContain("%0Ahelp: request what the volume holds%0A    requests = {%0A");
    expect(rest.map((line) => line.split(/(?<=\w):/)[0])).toEqual([
      "not checked",
      "pvc-preflight",
      "::notice title=unused suppression",
    ]);
  });

  it("encode what would end a property", async () => {
    const location = { file: "a,b:c%.tf", line: 1, column: 1, endColumn: 2 };
    const findings = [finding({ severity: "note", location, message: "100%0A" })];
    expect(await show("github", outcome(plan({ findings })))).toMatch(/^::notice file=a%2Cb%3Ac%25.tf,.*::100%250A%0A/);
  });

  it("spend one annotation on all instances of a block", async () => {
    const findings = times(50, (i) => finding({ address: `a.b[${i}]` }));
    expect((await show("github", outcome(plan({ findings })))).match(/^::/gm)).toHaveLength(1);
  });

  it("flag an errored plan by name", async () => {
    expect(await show("github", outcome(plan({ plan: "errored" }), plan()))).toMatch(
      /^::error title=errored plan \(plan.json\)::/,
    );
  });
});
