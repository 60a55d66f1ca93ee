// What a multiplication and a bucket addition cost, by the kernels that they call.
import { join } from "node:path";
import type { ArmEngine } from "../../tooling/arm.ts";
import { type Cycles, cyclesOf, eachCore } from "./cores.ts";
import { findKernels, type KernelName, moduleOf } from "./kernels.ts";
import { machineCode } from "./machine-code.ts";

export const OPERATIONS = ["multiplication", "bucket addition"] as const;
export type Model = Record<(typeof OPERATIONS)[number], Cycles>;

type Calls = Partial<Record<KernelName, number>>;

/** The calls of `buckets/affine.rs`, the share of the batch's inversion included. */
const ADDITION = {
  fused: { mul: 4, square_sub: 1, mul_sub: 1, sub: 3 },
  plain: { mul: 5, square: 1, sub: 3, sub_reduced: 3 },
  byLane: { mul_by_lane: 6, sub: 4, sub_reduced: 2 },
} satisfies Record<string, Calls>;

export const moduleFor = (dist: string, backend: string): string =>
  join(dist, "wasm", `bls12-377.${backend}.unshared.wasm`);

/** Each way in which the BLS12-377 module of `backend` in `dist` can multiply, by name. */
export async function modelBackend(
  dist: string,
  backend: string,
  engine: ArmEngine,
): Promise<Record<string, Model>> {
  const kernels = findKernels(moduleFor(dist, backend), backend);
  const code = await machineCode(engine, moduleOf(Object.values(kernels)));
  // A wide kernel takes one lane, and loops over six limbs. A vector kernel can loop only over its lanes.
  const shape = backend === "wide" ? { calls: 4, turns: 6 } : { calls: 1, turns: 4 };
  const cycles = Object.fromEntries(
    Object.keys(kernels).map((name, index) => [name, cyclesOf(code[index], shape)]),
  );
  const total = (calls: Calls): Cycles =>
    eachCore((core) =>
      Object.entries(calls).reduce((sum, [name, count]) => sum + count * cycles[name][core], 0),
    );
  const model = (mul: KernelName, addition: Calls): Model => ({
    multiplication: total({ [mul]: 1 }),
    "bucket addition": total(addition),
  });
  return {
    [backend]: model("mul", kernels.mul_sub ? ADDITION.fused : ADDITION.plain),
    ...(kernels.mul_by_lane && { [`${backend} by lane`]: model("mul_by_lane", ADDITION.byLane) }),
  };
}
