// The comparisons with libraries and provers on ff and group, for the suites rust and rust-groth16.
import type { Profiler } from "node:inspector";
import { squaringsKey } from "../../tooling/bellman-key.ts";
import { exportsOf, type RustProver, startProver } from "../../tooling/rust-provers.ts";
import { compiled, type WasmProgram } from "../scenario/host.ts";
import { checkAnswer, race, type Trial, timed, warmUp } from "../scenario/race.ts";
import { figure, isFigure, type Row, ratio, type Target } from "../scenario/results.ts";
import { atUsualSize, type Bench } from "../scenario/suite.ts";

export const FF_PEERS: WasmProgram = "ff-peers";
export const HALO2: WasmProgram[] = ["halo2-stock", "halo2-adopted"];
export const BELLMAN: WasmProgram[] = ["bellman-stock", "bellman-adopted"];

/** The exports of bench/peers/ff. */
type Peers = Record<string, (argument: number) => number>;

/** Each adapter, with its library's own MSMs in the order of bench/peers/ff. */
const LIBRARIES: [adapter: string, group: string, msms: string[]][] = [
  ["pasta_curves", "Vesta", ["halo2's best_multiexp", "try_multiexp_vartime"]],
  ["halo2curves", "BN254 G1", ["msm_best"]],
  ["zkcrypto", "BLS12-381 G1", ["bellman's multiexp"]],
  ["midnight", "BLS12-381 G1", ["blst's multi_exp"]],
];

export async function raceMsms(bench: Bench, size: number): Promise<void> {
  for (const [adapter, group, msms] of LIBRARIES) {
    const label = { Adapter: adapter, Group: group, Points: `2^${size}` };
    await bench.measure("On ff and group: one module, one thread, bases not prepared", label, async () => {
      const peers = await exportsOf<Peers>(await compiled(FF_PEERS));
      const names = ["ours", ...msms];
      function trials(size: number): Trial[] {
        peers[adapter](2 ** size);
        const expected = peers.msm(0);
        const check = (answer: number): void => checkAnswer(answer, expected);
        return names.map((_, index) => () => timed(() => peers.msm(index), check));
      }
      for (const trial of trials(Math.min(size, 9))) await warmUp(trial);
      const contenders = trials(size).map((trial, index) => [names[index], () => trial] as const);
      const times = await race(Object.fromEntries(contenders), bench.rounds(1));
      return msms.map((name) => ({
        "Its MSM": name,
        Theirs: times[name],
        "msm-core": times.ours,
        "Speed-up": ratio(times[name], times.ours, atUsualSize(size, { atLeast: 5 })),
      }));
    });
  }
}

/** A sample belongs to the part that its outermost such function names. Folding halo2's generators is in the rest. */
const PARTS: [name: string, functions: RegExp][] = [
  ["MSM", /multiexp|AnyBases|msm::(msm|prepare)/],
  ["NTT", /fft|ntt/],
  ["Evaluating gates", /evaluat(or|e)/],
];
const REST = "The rest";

export function raceHalo2(bench: Bench): Promise<void> {
  // Making the key warms the code up.
  return bench.measure("halo2: one Orchard action, one thread", {}, async () =>
    raceProvers(bench, await start(HALO2), { atLeast: 2 }),
  );
}

export function raceBellman(bench: Bench, size: number): Promise<void> {
  return bench.measure("bellman: BLS12-381, one thread", { Constraints: `2^${size}` }, async () => {
    for (const { prove } of await start(BELLMAN, await squaringsKey(2 ** Math.min(size, 7)))) {
      await warmUp(() => timed(prove, () => {}));
    }
    const provers = await start(BELLMAN, await squaringsKey(2 ** size));
    return raceProvers(bench, provers, atUsualSize(size, { atLeast: 4 }));
  });
}

function start(programs: WasmProgram[], key?: Uint8Array<ArrayBuffer>): Promise<RustProver[]> {
  return Promise.all(programs.map(async (program) => startProver(await compiled(program), key)));
}

/** The whole proof, and its parts. Every proof must equal the first, which the stock verifier must accept. */
async function raceProvers(bench: Bench, provers: RustProver[], target?: Target): Promise<Row["cells"][]> {
  let first: Uint8Array | undefined;
  function check(proof: Uint8Array): void {
    if (!first && !provers[0].verify(proof)) throw new Error("The proof does not verify");
    first ??= proof;
    checkAnswer(proof, first);
  }
  const shares: Map<string, number>[] = [];
  const contender = (index: number) => (): Trial => async () => {
    const { result, profile } = await sampled(provers[index].prove);
    check(result.proof);
    shares[index] = sharesOf(profile);
    return result.ms;
  };
  const { stock, adopted } = await race({ stock: contender(0), adopted: contender(1) }, bench.rounds(1));
  const parts = [...PARTS.map(([name]) => name), REST].filter((name) => shares[0]?.has(name));
  return [
    { Part: "The whole proof", Stock: stock, Adopted: adopted, "Speed-up": ratio(stock, adopted, target) },
    ...parts.map((name) => {
      const [before, after] = [stock, adopted].map((time, index) =>
        isFigure(time) ? figure(time.value * (shares[index].get(name) ?? 0), "ms") : undefined,
      );
      return { Part: name, Stock: before, Adopted: after, "Speed-up": ratio(before, after) };
    }),
  ];
}

async function sampled(prove: () => Uint8Array) {
  // Browsers load this file too, with the list of suites.
  const session = new (process.getBuiltinModule("node:inspector/promises").Session)();
  session.connect();
  try {
    await session.post("Profiler.enable");
    await session.post("Profiler.start");
    const start = performance.now();
    const result = { proof: prove(), ms: performance.now() - start };
    return { result, profile: (await session.post("Profiler.stop")).profile };
  } finally {
    session.disconnect();
  }
}

/** Each part's share of the samples. */
function sharesOf({ nodes }: Profiler.Profile): Map<string, number> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const total = nodes.reduce((sum, { hitCount = 0 }) => sum + hitCount, 0);
  const shares = new Map<string, number>();
  function visit({ callFrame, hitCount = 0, children = [] }: Profiler.ProfileNode, outer?: string): void {
    const part = outer ?? PARTS.find(([, functions]) => functions.test(callFrame.functionName))?.[0];
    shares.set(part ?? REST, (shares.get(part ?? REST) ?? 0) + hitCount / total);
    for (const id of children) visit(byId.get(id) as Profiler.ProfileNode, part);
  }
  visit(nodes[0]);
  return shares;
}
