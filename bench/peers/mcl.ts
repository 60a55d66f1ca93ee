import mcl from "mcl-wasm";
import runtime from "mcl-wasm/dist/mcl.js";

const SCALAR_BYTES = 32;

/** A value as the C functions lay it out. */
const bytesOf = (value: object) => new Uint8Array((value as { a_: Uint32Array }).a_.buffer);

/**
 * npm `mcl-wasm` on G1 of BN254 or BLS12-381, used like `loadArkworks` but with big-endian coordinates. Its `mulVec`
 * copies the points to a stack that holds only some thousands, so this calls the C function on points in its heap.
 */
export async function loadMcl(
  curve: string,
  points: Uint8Array,
): Promise<(scalars: Uint8Array) => Uint8Array> {
  const [type, fieldBytes] = curve === "bn254" ? [mcl.BN_SNARK1, 32] : [mcl.BLS12_381, 48];
  await mcl.init(type);
  mcl.verifyOrderG1(false);
  const { mod } = runtime as unknown as { mod: Record<string, (...args: number[]) => number> };
  const point = new mcl.G1();
  const [pointSize, scalarSize] = [point, new mcl.Fr()].map((value) => bytesOf(value).length);
  const n = points.length / (2 * fieldBytes);
  const [bases, bytes, factors, sum] = [n * pointSize, n * SCALAR_BYTES, n * scalarSize, pointSize].map(
    (size) => mod._malloc(size),
  );
  const heap = () => new Uint8Array(mcl.getMemory().buffer);

  const coordinate = (i: number) => mcl.toHex(points, i * fieldBytes, fieldBytes);
  for (let i = 0; i < n; i++) {
    point.setStr(`1 ${coordinate(2 * i)} ${coordinate(2 * i + 1)}`, 16);
    heap().set(bytesOf(point), bases + i * pointSize);
  }

  return (scalars) => {
    heap().set(scalars, bytes);
    for (let i = 0; i < n; i++) {
      mod._mclBnFr_setLittleEndianMod(factors + i * scalarSize, bytes + i * SCALAR_BYTES, SCALAR_BYTES);
    }
    mod._mclBnG1_mulVec(sum, bases, factors, n);
    bytesOf(point).set(heap().subarray(sum, sum + pointSize));
    const [, ...coordinates] = point.getStr(16).split(" ");
    return mcl.fromHexStr(coordinates.map((digits) => digits.padStart(2 * fieldBytes, "0")).join(""));
  };
}
