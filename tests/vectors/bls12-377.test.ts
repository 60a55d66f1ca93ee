// Aleo's setup, a Penumbra witness and the ZPrize inputs, against sums computed by gnark-crypto.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { backends } from "../support/builds.ts";
import { full, node20, vectors } from "../support/environment.ts";
import { describeVectors, readJson } from "./public-data.ts";

const script = fileURLToPath(new URL("bls12-377-sums.mjs", import.meta.url));

async function expectAnswers(executable, major, backend) {
  const { stdout } = await promisify(execFile)(executable, [script, vectors, backend], { timeout: 280_000 });
  const answers = readJson("answers.json").map(({ x, y }) => ({ x, y }));
  expect(JSON.parse(stdout)).toEqual({ node: expect.stringMatching(`^${major}\\.`), backend, answers });
}

describeVectors("every sum in answers.json", () => {
  test.each(full ? backends : ["fma"])("on this Node, %s", (backend) =>
    expectAnswers(process.execPath, Number.parseInt(process.versions.node, 10), backend),
  );

  test.runIf(full).for(["simd", "portable"])("on Node 20, %s", (backend, { skip }) => {
    skip(!node20, "MSM_NODE_20 is not set");
    return expectAnswers(node20, 20, backend);
  });
});
