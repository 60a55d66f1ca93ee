import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../cli/harness.ts";
import { le, point, points } from "../files/samples.ts";
import { encodePoint, hex } from "../msm/oracle/encode.ts";
import { fromCoordinates, groupNamed } from "../msm/oracle/groups.ts";
import { root, vectorPath, vectors } from "../support/environment.ts";

const G1 = "bls12-377/g1";
const folder = scratchFolder();

async function commit(...files) {
  const { stdout } = await promisify(execFile)(process.execPath, [
    join(root, "examples/aleo-commitment.mjs"),
    ...files,
  ]);
  return stdout.trim();
}

function file(name, ...parts) {
  writeFileSync(join(folder, name), Buffer.concat(parts));
  return join(folder, name);
}

test("a commitment on a setup with tau = 10 is the polynomial at 10", async () => {
  const coefficients = file("coefficients", le(1, 32), le(2, 32), le(3, 32));
  const setup = [
    [1, 10],
    [100, 1000],
  ].map((logs, i) => file(`${i}.usrs`, le(2, 8), points(G1, "arkworks", logs)));
  expect(await commit(coefficients, ...setup)).toBe(hex(point(G1, "arkworks-compressed", 321)));
});

test.skipIf(!vectors)("a real witness on Aleo's setup gives gnark's sum", async () => {
  const answers = JSON.parse(readFileSync(vectorPath("answers.json"), "utf8"));
  const { x, y, scalars } = answers.find((answer) => answer.scalars.startsWith("penumbra"));
  const expected = encodePoint(
    groupNamed(G1),
    "arkworks-compressed",
    fromCoordinates({ x: BigInt(x), y: BigInt(y) }),
  );
  expect(await commit(vectorPath(scalars), vectorPath("aleo-srs", "powers-of-beta-15.usrs"))).toBe(
    hex(expected),
  );
});
