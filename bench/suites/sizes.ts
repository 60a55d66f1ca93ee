import { allSolving, type Implementation, solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import { arkworksWasm, ffjavascript, montgomery } from "../scenario/peers.ts";
import {
  ALL_GROUPS,
  BLS12_377_G1,
  BLS12_381_G1,
  BN254_G1,
  BN254_G2,
  type GroupId,
  labels,
  problems,
} from "../scenario/problems.ts";
import { race } from "../scenario/race.ts";
import { figure, isFigure, numberIn } from "../scenario/results.ts";
import type { Bench, Suite } from "../scenario/suite.ts";

const GROUPS = [BLS12_377_G1, BLS12_381_G1, BN254_G1, BN254_G2];

/** Every wasm peer that has the group. */
function wasmPeers({ curve, group }: GroupId): Implementation[] {
  if (curve === "bls12-381" && group === "g1") return [montgomery, ffjavascript, arkworksWasm];
  return curve === "bls12-381" || curve === "bn254" ? [arkworksWasm, ffjavascript] : [arkworksWasm];
}

const roundsAt = (size: number): number => (size <= 10 ? 21 : size <= 14 ? 7 : size <= 16 ? 3 : 1);

async function raceWasmPeers(bench: Bench, sizes: number[]): Promise<void> {
  for (const problem of problems(bench.groups(ALL_GROUPS, GROUPS), bench.sizes(sizes))) {
    await bench.measure("Uniform scalars, bases loaded, one thread each", labels(problem), async () => {
      const { one, ...peerTimes } = await race<string>(
        { one: solving(problem, ours()), ...allSolving(problem, wasmPeers(problem)) },
        bench.rounds(roundsAt(problem.size)),
      );
      const fastestPeer = Math.min(...Object.values(peerTimes).filter(isFigure).map(numberIn));
      return {
        "msm-wasm": one,
        "Over fastest peer": figure(fastestPeer / numberIn(one), "x", { atLeast: 1 }),
        ...peerTimes,
      };
    });
  }
}

export const sizes: Suite = {
  summary: "2^8 to 2^18 points against the wasm peers",
  runtimes: ["node", "chromium"],
  programs: ["arkworks-wasm"],
  packages: ["ffjavascript", "montgomery"],
  run: (bench) => raceWasmPeers(bench, [8, 10, 12, 14, 16, 18]),
};
