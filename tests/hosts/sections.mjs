// Reads sections in every way, on the Node that runs this. It prints the hash of each, and of each sum.
import { createHash } from "node:crypto";
import { openAsBlob } from "node:fs";
import { createRequire } from "node:module";
import { readPtau, readZkey } from "msm-wasm/files";

const [zkey, padded, large, ptau] = process.argv.slice(2);
// Another bundle than the one that makes the sections.
const { createEngine } = createRequire(import.meta.url)("msm-wasm/bn254");
const { g1, dispose } = await createEngine({ mode: "inline" });
const hashOf = (bytes) => createHash("sha256").update(new Uint8Array(bytes)).digest("base64");
const same = { format: "snarkjs", output: "snarkjs" };

const sources = {
  path: zkey,
  "path of 5 GiB": large,
  Blob: await openAsBlob(zkey),
  "slice of a Blob": (await openAsBlob(padded)).slice(1000),
  stream: (await openAsBlob(zkey)).stream(),
};
const report = {};
for (const [name, source] of Object.entries(sources)) {
  const { h } = (await readZkey(source)).points;
  const loaded = hashOf(await g1.convert(h, same));
  // Node itself misreads a slice of the caller's slice.
  report[name] = name === "slice of a Blob" ? [loaded] : [loaded, hashOf(await h.arrayBuffer())];
}
for (const [name, source] of Object.entries({ path: ptau, Blob: await openAsBlob(ptau) })) {
  report[`ptau from a ${name}`] = hashOf(
    await g1.convert((await readPtau(source)).lagrange("tauG1", 2), same),
  );
}
const { h } = (await readZkey(zkey)).points;
report.part = hashOf(await new Response(h.slice(-128).slice(64, 999).stream()).arrayBuffer());
const { port1 } = new MessageChannel();
report.misuses = [() => port1.postMessage(h), () => new Blob([h]), () => new Uint8Array(h)].map((misuse) => {
  try {
    return misuse();
  } catch (error) {
    return error.name;
  }
});
port1.close();
await dispose();
console.log(JSON.stringify(report));
