// The points k G and scalars k, for k = -8 to 8, as the library that owns each format writes them.
import { readFileSync } from "node:fs";
import { buildBls12381, buildBn128 } from "ffjavascript";
import { concat, fromHex } from "../msm/oracle/encode.ts";
import { range } from "../msm/support/random.ts";

export const multiples = range(-8, 9).map(BigInt);

export function committed(file) {
  const lines = readFileSync(new URL(`../fixtures/${file}`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => {
    const [library, groupName, content, bytes] = line.split(" ");
    return { library, groupName, content, bytes: fromHex(bytes) };
  });
}

async function fromFfjavascript(curveName, build) {
  const singleThread = true;
  const curve = await build(singleThread);
  const elements = multiples.map((k) => curve.Fr.e(k));
  const montgomery = concat(elements);
  const plain = await curve.Fr.batchFromMontgomery(montgomery);
  return Object.entries({ g1: curve.G1, g2: curve.G2 }).flatMap(([group, G]) => {
    const points = concat(elements.map((k) => G.toAffine(G.timesFr(G.g, k))));
    const contents = { snarkjs: points, scalars: plain, "montgomery-scalars": montgomery };
    return Object.entries(contents).map(([content, bytes]) => ({
      library: "ffjavascript",
      groupName: `${curveName}/${group}`,
      content,
      bytes,
    }));
  });
}

export const samples = [
  ...committed("rust.txt"),
  ...committed("gnark.txt"),
  ...committed("halo2.txt"),
  ...(await fromFfjavascript("bn254", buildBn128)),
  ...(await fromFfjavascript("bls12-381", buildBls12381)),
];
