import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { optimizeCircuit } from "msm-wasm/groth16";
import { describe, expect, test } from "vitest";
import { circuit } from "../circuits/index.ts";
import { integrityOf } from "../files/samples.ts";
import { commandLine, failed, inFull, printed } from "./harness.ts";

const { cli, write, read, folder } = commandLine();
const product = circuit("product");
const checked = circuit("checked");
const key = product.verificationKey;
const json = (name) => JSON.parse(read(name));

write({
  "key.zkey": readFileSync(product.zkey),
  "key.zkey.gz": gzipSync(readFileSync(product.zkey)),
  "circuit.wasm": readFileSync(product.wasm),
  "w.wtns": readFileSync(product.wtns),
  "w.json": JSON.stringify(product.witness.map(String)),
  "wrong.json": JSON.stringify(product.witness.with(1, 34n).map(String)),
  "short.json": '["1", "33"]',
  "other.wtns": readFileSync(circuit("chain").wtns),
  "checked.zkey": readFileSync(checked.zkey),
  "checked.wasm": readFileSync(checked.wasm),
  "checked.json": JSON.stringify(checked.input),
  "input.json": Buffer.from(`\ufeff{ "a": ${2n ** 64n + 1n}, "b": 1 }\r\n`, "utf16le"),
  "cut.json": '{ "a": 3,',
  "vkey.json": JSON.stringify(key),
  "fresh.json": JSON.stringify({ ...key, vk_delta_2: key.vk_gamma_2 }),
  "33-4.json": '["33", "4"]',
});

describe.concurrent("prove writes what verify accepts", () => {
  test.for([
    ["key.zkey w.wtns --threads 2", product.publicSignals],
    ["key.zkey --circuit circuit.wasm --input input.json", Array(2).fill(String(2n ** 64n + 1n))],
    ...inFull(["key.zkey.gz w.json", product.publicSignals]),
  ])("%s", async ([given, signals], { task }) => {
    const id = `file${task.id}`;
    expect(await cli(`prove ${given} ${id}.proof ${id}.public`)).toMatchObject(
      printed(`Wrote ${id}.proof and ${id}.public`),
    );
    expect(json(`${id}.public`)).toEqual(signals);
    expect(await cli(`verify vkey.json ${id}.public ${id}.proof`)).toMatchObject(printed("OK"));
  });
});

test("pack writes a key that inspect describes and prove takes, and replaces no zkey", async () => {
  const packing = await cli("pack key.zkey.gz --circuit circuit.wasm --out key.pack --json");
  const integrity = integrityOf(read("key.pack"));
  expect(JSON.parse(packing.stdout)).toMatchObject({ integrity });
  write({ "damaged.pack": read("key.pack").with(-9, read("key.pack").at(-9) ^ 1) });
  const [facts, damaged, fromInput, fromJson, overKey] = await Promise.all([
    cli("inspect key.pack --json"),
    cli("inspect damaged.pack"),
    cli(`prove key.pack --input input.json p1 s1 --integrity ${integrity}`),
    cli("prove key.pack w.json p2 s2"),
    cli("pack key.zkey.gz --out checked.zkey"),
  ]);
  const zkeyIntegrity = integrityOf(read("key.zkey"));
  expect(JSON.parse(facts.stdout)).toMatchObject({
    kind: "packed-key",
    hasCircuit: true,
    integrity,
    zkeyIntegrity,
  });
  expect(damaged).toMatchObject(failed(1, /damaged/));
  expect([fromInput.status, fromJson.status, json("s2")]).toEqual([0, 0, product.publicSignals]);
  expect(await cli("verify vkey.json s1 p1")).toMatchObject(printed("OK"));
  expect(overKey).toMatchObject(failed(2, /holds a proving key/));
});

test("optimize writes the library's module, and says if it changed nothing", async () => {
  expect(await cli("optimize circuit.wasm --out fast.wasm")).toMatchObject({ status: 0, stderr: "" });
  expect(read("fast.wasm").equals(await optimizeCircuit(product.wasm))).toBe(true);
  const [again, ofKey] = await Promise.all([
    cli("optimize fast.wasm --out -"),
    cli("optimize key.zkey --out no.wasm"),
  ]);
  expect([again.bytes.equals(read("fast.wasm")), again.stderr]).toEqual([
    true,
    expect.stringMatching(/unchanged/),
  ]);
  expect(ofKey).toMatchObject(failed(1, /key.zkey: .*it is a zkey/));
});

test("the circuit's log stays out of standard output", async () => {
  const { stdout, stderr } = await cli(
    "prove checked.zkey --circuit checked.wasm --input checked.json - c.public",
  );
  expect([JSON.parse(stdout).protocol, stderr]).toEqual(["groth16", "4\n7\n"]);
});

test("verify fails with the reason, and names the file at fault", async () => {
  await cli("prove key.zkey w.wtns proof.json public.json");
  write({ "stray.json": JSON.stringify({ ...json("proof.json"), pi_c: ["1", "1", "1"] }) });
  const [invalid, fresh, swapped, malformed, tooFew, stray] = await Promise.all([
    cli("verify vkey.json 33-4.json proof.json"),
    cli("verify fresh.json public.json proof.json --json"),
    cli("verify vkey.json proof.json public.json"),
    cli("verify proof.json public.json proof.json"),
    cli("verify vkey.json w.json proof.json"),
    cli("verify vkey.json public.json stray.json"),
  ]);
  expect(invalid).toMatchObject({ status: 1, stdout: expect.stringMatching(/^INVALID: /), stderr: "" });
  expect(fresh).toMatchObject(failed(1, /fresh.json: .*no contribution/));
  expect(JSON.parse(fresh.stdout).error.code).toBe("FORGEABLE_KEY");
  expect(tooFew.stdout).toMatch(/^INVALID: w.json: There are 4 public signals/);
  expect(stray.stdout).toMatch(/^INVALID: stray.json: .*pi_c/);
  expect(swapped).toMatchObject(failed(1, /public.json holds public signals; the order is/));
  expect(malformed).toMatchObject(failed(1, /proof.json: .*IC is missing/));
});

describe.concurrent("a proof that fails leaves the old file, and no other", () => {
  test.for([
    ["key.zkey wrong.json", failed(1, /does not verify/)],
    ["key.zkey short.json", failed(1, /short.json: .*another circuit/)],
    ["key.zkey --circuit circuit.wasm --input cut.json", failed(1, /cut.json: .*not valid JSON/)],
    ["key.zkey", failed(2, /give a witness/)],
    ...inFull(
      ["key.zkey other.wtns", failed(1, /one build of one circuit/)],
      ["w.wtns key.zkey", failed(1, /this is a witness; the key comes first/)],
      ["key.zkey --input input.json", failed(2, /go together/)],
    ),
  ])("%s", async ([given, outcome], { task }) => {
    const id = `file${task.id}`;
    write({ [`${id}.proof`]: "old" });
    expect(await cli(`prove ${given} ${id}.proof ${id}.public`)).toMatchObject(outcome);
    expect(readdirSync(folder).filter((name) => name.startsWith(`${id}.`))).toEqual([`${id}.proof`]);
    expect(read(`${id}.proof`).toString()).toBe("old");
  });

  test("nor is an input written over", async () => {
    expect(await cli("prove key.zkey w.json out.json ./w.json")).toMatchObject(failed(2, /is an input/));
  });
});
