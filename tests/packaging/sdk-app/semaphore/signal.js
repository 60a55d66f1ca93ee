import { keccak256, toBeHex } from "ethers";

const hash = (value) => String(BigInt(keccak256(toBeHex(value, 32))) >> 8n);

/** Proves membership of a group with the SDK, and has it judge that proof and one of another message. */
export async function signal({ Group, Identity, generateProof, verifyProof }, base) {
  const identity = new Identity("a secret");
  const group = new Group([1n, 2n, identity.commitment]);
  const files = { wasm: `${base}/semaphore-10.wasm`, zkey: `${base}/semaphore-10.zkey` };
  const proof = await generateProof(identity, group, 7, 9, 10, files);
  return {
    points: proof.points,
    signals: [String(group.root), proof.nullifier, hash(7), hash(9)],
    verdicts: [await verifyProof(proof), await verifyProof({ ...proof, message: "8" })],
  };
}
