// No file is lost to an output, and no secret is shown or stored.

import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { valuableIn } from "../../js/cli/valuable.ts";
import { circuit } from "../circuits/index.ts";
import { kzgJson, kzgText, le, orderOf, points, ptau, range, wtns } from "../files/samples.ts";
import { commandLine, failed, inFull, scratchFolder } from "./harness.ts";
import { cliPath } from "./path.ts";

const product = circuit("product");
const checked = circuit("checked");
const FILES = {
  "key.zkey": fs.readFileSync(product.zkey),
  "circuit.wasm": fs.readFileSync(product.wasm),
  "w.wtns": fs.readFileSync(product.wtns),
  "w.json": JSON.stringify(product.witness.map(String)),
  "vkey.json": JSON.stringify(product.verificationKey),
  "tau.ptau.gz": gzipSync(ptau()),
  "p.bin": points("bn254/g1", "gnark", [1, 2]),
  old: "old",
};
const source = "--curve bn254 --format gnark --mode inline";
const [gen, convert] = [`cli gen ${source} -n 2`, `cli convert ${source} --output evm --points`];
const precompute = `cli precompute ${source} --max-bytes 64KiB --points`;
const prove = "cli prove --mode inline key.zkey";
const root = scratchFolder();

/** Runs a line of shell, in which `cli` is the command, in a new folder with FILES and `more`. */
async function shell(line, more = {}) {
  const cwd = fs.mkdtempSync(join(root, "case-"));
  const given = Object.entries({ ...FILES, ...more });
  for (const [name, content] of given) fs.writeFileSync(join(cwd, name), content);
  const script = `cli() { "${process.execPath}" "${cliPath}" "$@"; }; ${line}`;
  const outcome = await new Promise((resolve) =>
    execFile("sh", ["-c", script], { cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
  const read = (name) => fs.readFileSync(join(cwd, name));
  const changed = given.filter(([name, content]) => !read(name).equals(Buffer.from(content)));
  const drafts = fs.readdirSync(cwd).filter((name) => name.endsWith(".part"));
  return { ...outcome, changed: changed.map(([name]) => name), drafts, read };
}

describe("a valuable file is told by its content, gzipped or not", () => {
  const halo2 = Buffer.concat([le(4, 4), points("vesta/g1", "halo2", range(34, 2))]);
  test.each([
    ["a proving key", FILES["key.zkey"]],
    ["a packed key", Buffer.from("894d534d4b45590a00", "hex")],
    ["a verification key", FILES["vkey.json"]],
    ["a verification key", Buffer.from(`\ufeff${FILES["vkey.json"]}`, "utf16le")],
    ["a ceremony", ptau()],
    ["a ceremony", kzgText],
    ["a ceremony", kzgJson],
    ["a ceremony", halo2],
    ["a witness", FILES["w.wtns"]],
    ["a witness in JSON", '[\n "1",\n "33"\n]'],
    ["a constraint system", "r1cs\x01\0\0\0"],
    ["a WebAssembly module", FILES["circuit.wasm"]],
    ["a table", Buffer.from("\x89MSMTBL\n", "latin1")],
    [undefined, FILES["p.bin"]],
    [undefined, '{"pi_a": [], "protocol": "groth16"}'],
    [undefined, '["12", "1"]'],
    [undefined, ""],
  ])("%s (%#)", async (kind, content) => {
    const found = [await valuableIn(Buffer.from(content)), await valuableIn(gzipSync(content))];
    expect(found).toEqual([kind, kind]);
  });
});

describe.skipIf(process.platform === "win32").concurrent("in a shell", () => {
  test.for([
    [`cp key.zkey other; ${prove} absent other public`, /other: .*holds a proving key/],
    [`${prove} w.wtns proof w.json`, /w.json: .*holds a witness in JSON/],
    [`${convert} absent --out tau.ptau.gz`, /holds a ceremony/],
    [`${precompute} absent --out vkey.json`, /holds a verification key/],
    [`${gen} --points new --scalars w.wtns`, /holds a witness/],
    [`${convert} - --out p.bin < p.bin`, /is an input/],
    [`${convert} p.bin --json --out /dev/stdout >> p.bin`, /is an input/],
    [`ln -s new link; ${gen} --points new --scalars link`, /two different files/],
    [`ln old link; ${gen} --points old --scalars link`, /two different files/],
    [`${prove} w.wtns - old >> old`, /two different files/],
    [`${gen} --points /dev/stdout --scalars new >> old`, /standard output or error goes to this file/],
    ...inFull(
      [`${prove} w.wtns proof circuit.wasm`, /holds a WebAssembly module/],
      [`${prove} - proof w.json < w.json`, /is an input/],
      [`${convert} /dev/stdin --out p.bin < p.bin`, /is an input/],
      [`ln p.bin link; ${precompute} p.bin --out link`, /is an input/],
      [`ln -s . here; ${prove} w.wtns new here/new`, /two different files/],
      [`ln -s old link; ${gen} --points old --scalars link`, /two different files/],
      [`${prove} w.wtns - /dev/fd/1`, /two different files/],
      ["cli inspect key.zkey --json >> key.zkey", /is an input/],
      ...(process.platform === "linux" ? [[`${convert} p.bin >> key.zkey`, /holds a proving key/]] : []),
    ),
  ])("%s is refused before any work", async ([line, cause]) => {
    expect(await shell(line)).toMatchObject({ ...failed(2, cause), changed: [], drafts: [] });
  });

  test("a table replaces a table, and public signals replace others that start with 1", async () => {
    const more = { table: Buffer.from("\x89MSMTBL\n", "latin1"), public: '["1", "7"]' };
    const outcome = await shell(`${precompute} p.bin --out table && ${prove} w.wtns old public`, more);
    expect(outcome).toMatchObject({ status: 0, changed: ["old", "table", "public"] });
  });

  test("a dangling link leads to the new file, and a device may serve twice", async () => {
    const line = `ln -s new link; ${gen} --points link --scalars /dev/null > /dev/null && test -L link`;
    const { status, read } = await shell(line);
    expect([status, read("new").length]).toEqual([0, 128]);
  });

  test
    .skipIf(!fs.existsSync("/dev/full"))
    .for([
      ["proof public 2> /dev/full", 0, ["proof", "public"]],
      ["- public > /dev/full", 1, ["public"]],
      ...inFull(
        ["proof public > /dev/full 2>&1", 1, ["proof", "public"]],
        ["proof public >&- 2>&-", 0, ["proof", "public"]],
      ),
    ])("a proof outlives %s", async ([end, status, changed]) => {
    const more = { "in.json": JSON.stringify(checked.input), proof: "", public: "" };
    const line = `cli prove --mode inline "${checked.zkey}" --circuit "${checked.wasm}" --input in.json ${end}`;
    expect(await shell(line, more)).toMatchObject({ status, changed });
  });

  test("standard output that fills up part of the way is a failure", async () => {
    const more = { many: Buffer.alloc(4096, FILES["p.bin"]) };
    expect(await shell(`ulimit -f 1; ${convert} many > new`, more)).toMatchObject(failed(1, /too large/));
  });

  const SECRET = "987654321987";
  const misaligned = wtns(orderOf("bn254"), [1, SECRET, SECRET, SECRET].map(BigInt));
  // The second section's length is then read from the first secret.
  misaligned.writeUInt32LE(80, 16);
  test.for([
    [`${prove} secret proof public`, `["1", "33", "${SECRET}x", "11"]`],
    [`${prove} secret proof public`, misaligned],
    [`${prove} --circuit circuit.wasm --input secret proof public`, `{"a": ${SECRET}x}`],
    [`${prove} --circuit circuit.wasm --input '{"a": ${SECRET}}' proof public`, ""],
    [`cli run ${source} --points p.bin --json --scalars secret`, `1\n"${SECRET}`],
    [`${convert} secret`, `["${SECRET}"]`],
    ...inFull(
      ...[`${SECRET}6543210`, `"${SECRET}.5"`, `${SECRET} 5`, `"-${SECRET}"`, `{"${SECRET}": 1}`].map(
        (value) => [`${prove} secret proof public`, `["1", "33", ${value}, "11"]`],
      ),
      ["cli inspect secret", misaligned],
      ["cli verify vkey.json secret secret", `["1", "${SECRET}"`],
    ),
  ])("%s shows no secret (%#)", async ([line, secret]) => {
    const { status, stdout, stderr } = await shell(line, { secret });
    expect([status, stdout + stderr]).toEqual([1, expect.not.stringContaining("98765432")]);
  });

  describe("with no folder for temporary files", () => {
    const values = Buffer.alloc(9 * 2 ** 20, le(7, 32));
    const witness = Buffer.concat([wtns(orderOf("bn254"), []), values]);
    witness.writeUInt32LE(values.length / 32, 60);
    witness.writeUInt32LE(values.length, 68);
    const more = { values, witness, "witness.gz": gzipSync(witness, { level: 0 }) };
    const run = `cli run ${source} --points p.bin --scalars`;

    test.for([
      [`cat values | ${convert} -`, /Could not keep a copy/],
      [`cat values | ${run} -`, /294912 scalars/],
      [`cat witness.gz | ${prove} - proof public`, /294912 values/],
      ["cli inspect witness.gz", /length +294912/],
      ["cli prove witness.gz w.wtns proof public", /this is a witness/],
      ...inFull(
        [`cat witness.gz | ${convert} -`, /this is a witness/],
        [`gzip -k values; ${prove} values.gz proof public`, /294912 values/],
        [`cat values | cli inspect /dev/stdin`, /no header/],
      ),
    ])("only points need one: %s", async ([line, said]) => {
      const { stdout, stderr } = await shell(`export TMPDIR=absent; ${line}`, more);
      expect(stdout + stderr).toMatch(said);
    });
  });
});

describe.skipIf(process.platform === "win32")("a running command", () => {
  const { start, write, read, folder } = commandLine();
  const modeOf = (name) => fs.statSync(join(folder, name)).mode & 0o777;

  test.for([0o600, ...inFull(0o664)])("keeps the mode %d of a file, also on the way", async (mode) => {
    write({ private: "old" });
    fs.chmodSync(join(folder, "private"), mode);
    const child = start(`convert ${source} --output gnark --points - --out private`);
    const draft = () => fs.readdirSync(folder).find((name) => name.endsWith(".part"));
    await vi.waitFor(() => expect(draft()).toBeDefined(), { timeout: 60_000 });
    expect(modeOf(draft()) & ~mode).toBe(0);
    child.stdin.end(FILES["p.bin"]);
    await once(child, "close");
    expect([modeOf("private"), read("private")]).toEqual([mode, FILES["p.bin"]]);
  });

  test("finishes its proof when nobody reads its log", async () => {
    write({ "in.json": JSON.stringify(checked.input) });
    const child = start(["prove", checked.zkey, "--circuit", checked.wasm, "--input", "in.json", "a", "b"]);
    child.stderr.destroy();
    expect(await once(child, "close")).toEqual([0, null]);
    expect(JSON.parse(read("a")).protocol).toBe("groth16");
  });
});
