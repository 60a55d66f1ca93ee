import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { circuit } from "../circuits/index.ts";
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

test("the circuit's log stays out of standard output", async () => {
  const { stdout, stderr } = await cli(
    "prove checked.zkey --circuit checked.wasm --input checked.json - c.public",
  );
  expect([JSON.parse(stdout).protocol, stderr]).toEqual(["groth16", "4\n7\n"]);
});

test("verify fails with the reason, and tells of a key without a contribution", async () => {
  await cli("prove key.zkey w.wtns proof.json public.json");
  const [invalid, fresh, swapped, malformed] = await Promise.all([
    cli("verify vkey.json 33-4.json proof.json"),
    cli("verify fresh.json public.json proof.json --json"),
    cli("verify vkey.json proof.json public.json"),
    cli("verify proof.json public.json proof.json"),
  ]);
  expect(invalid).toMatchObject({ status: 1, stdout: expect.stringMatching(/^INVALID: /), stderr: "" });
  expect(fresh).toMatchObject(failed(1, /^note: .*no contribution/));
  expect(JSON.parse(fresh.stdout)).toMatchObject({ valid: false, notes: [expect.stringMatching(/forge/)] });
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
