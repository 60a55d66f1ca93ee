import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EARLY_NODES, ensureNode } from "../../scripts/setup/node.mjs";
import { scratchFolder } from "../cli/harness.ts";
import {
  container,
  integrityOf,
  le,
  ptau,
  snarkjsPoints,
  u32,
  zkey,
  zkeySections,
} from "../files/samples.ts";
import { runScript } from "./support.ts";

const folder = scratchFolder();
const hashOf = (...logs) => integrityOf(snarkjsPoints("bn254", "g1", logs)).slice("sha256-".length);

function pathOf(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Unwritten ranges of a file take no space. */
function keyBehindAHole(hole) {
  const sections = zkeySections("bn254");
  const head = Buffer.concat([Buffer.from("zkey"), u32(1), u32(sections.length + 1), u32(4), le(hole, 8)]);
  const tail = container("zkey", sections).subarray(12);
  const path = pathOf("large.zkey", head);
  const file = openSync(path, "r+");
  writeSync(file, tail, 0, tail.length, head.length + hole);
  closeSync(file);
  return path;
}

test.each([...EARLY_NODES, 24])(
  "paths, Blobs and their sections are read rightly on Node %s",
  async (version) => {
    const paths = [
      pathOf("plain.zkey", zkey()),
      pathOf("padded.zkey", Buffer.concat([Buffer.alloc(1000), zkey()])),
      keyBehindAHole(5 * 2 ** 30),
      pathOf("small.ptau", ptau()),
    ];
    const h = hashOf(15, 16);
    expect(await runScript(await ensureNode(version), "sections.mjs", paths)).toEqual({
      path: [h, h],
      "path of 5 GiB": [h, h],
      Blob: [h, h],
      "slice of a Blob": [h],
      stream: [h, h],
      "ptau from a path": hashOf(121, 122),
      "ptau from a Blob": hashOf(121, 122),
      part: hashOf(16),
      misuses: ["DataCloneError", "MsmError", "MsmError"],
    });
  },
);
