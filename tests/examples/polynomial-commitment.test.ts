import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { root } from "../support/environment.ts";

test("an opening verifies for the polynomial's value, and for no other", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [
    join(root, "examples/polynomial-commitment.mjs"),
  ]);
  expect(stdout).toBe("{ rightValue: true, wrongValue: false }\n");
});
