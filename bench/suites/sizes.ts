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
import { type Bench, type Suite, USUAL_SIZE } from "../scenario/suite.ts";

/** Every wasm peer that has the group, starting with the one that is fastest on large inputs. */
function wasmPeers({ curve, group }: GroupId): Implementation[] {
  if (curve === "bls12-381" && group === "g1") return [montgomery, ffjavascript, arkworksWasm];
  return curve === "bls12-381" || curve === "bn254" ? [arkworksWasm, ffjavascript] : [arkworksWasm];
}

const roundsAt = (size: number): number => (size <= 10 ? 5 : size <= 14 ? 2 : 1);

async function raceWasmPeers(bench: Bench, groups: GroupId[], sizes: number[]): Promise<void> {
  for (const problem of problems(bench.groups(ALL_GROUPS, groups), bench.sizes(sizes))) {
    await bench.measure("Uniform scalars, bases loaded, one thread each", labels(problem), async () => {
      const peers = wasmPeers(problem);
      const racing = problem.size <= USUAL_SIZE || bench.settings.full ? peers : peers.slice(0, 1);
      const { one, ...peerTimes } = await race<string>(
        {
          one: solving(problem, ours()),
          ...allSolving(problem, racing),
        },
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

const G1_GROUPS = [BLS12_377_G1, BLS12_381_G1, BN254_G1];

export const sizes: Suite = {
  summary: "2^8 to 2^18 points against the wasm peers",
  runtimes: ["node", "chromium"],
  programs: ["arkworks-wasm"],
  packages: ["ffjavascript", "montgomery"],
  run(bench) {
    const groups = bench.runtime === "node" ? [...G1_GROUPS, BN254_G2] : [BLS12_377_G1];
    return raceWasmPeers(bench, groups, [8, 10, 12, 14, 16, 18]);
  },
};

export const large: Suite = {
  summary: "The same at 2^20 points",
  runtimes: ["node"],
  programs: ["arkworks-wasm"],
  packages: ["ffjavascript", "montgomery"],
  run: (bench) => raceWasmPeers(bench, G1_GROUPS, [20]),
};
