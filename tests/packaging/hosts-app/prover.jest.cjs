const { readFileSync, writeFileSync } = require("node:fs");

test("every entry can be imported", () => {
  const { exports } = require("msm-wasm/package.json");
  const entries = Object.keys(exports).filter((path) => exports[path].node);
  for (const path of entries) expect(Object.keys(require(`msm-wasm${path.slice(1)}`))).not.toEqual([]);
});

test("it proves with polyfills for what jsdom lacks", async () => {
  const { TextDecoder, TextEncoder } = require("node:util");
  Object.assign(globalThis, { TextDecoder, TextEncoder });
  AbortSignal.prototype.throwIfAborted = function () {
    if (this.aborted) throw this.reason;
  };
  const { createProver } = require("msm-wasm/groth16");
  const prover = await createProver("public/circuit.zkey", { circuit: "public/circuit.wasm", threads: 2 });
  const proved = await prover.fullProve(JSON.parse(readFileSync("input.json", "utf8")));
  writeFileSync("report.json", JSON.stringify({ ...proved, ...prover.info }));
  await prover.dispose();
}, 120_000);
