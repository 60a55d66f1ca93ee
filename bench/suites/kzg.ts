import { type Kzg, type KzgFunctions, loadKzg } from "msm-wasm/kzg";
import type firstCommitment from "../probes/first-commitment.ts";
import { inFreshRuntime } from "../scenario/host.ts";
import { memoize } from "../scenario/memoize.ts";
import { type Contender, checkAnswer, race, timed, toHex } from "../scenario/race.ts";
import { type Cell, figure, mebibytes, median, ratio, Unavailable } from "../scenario/results.ts";
import type { Bench, Suite } from "../scenario/suite.ts";

const BLOBS_IN_A_TRANSACTION = 6;
/** So many calls for cells make both tables. */
const CALLS_BEFORE_TABLES = 9;

interface Task {
  title: string;
  /** c-kzg's name, and the one that kzg-wasm has it under. */
  names: [keyof KzgFunctions, string];
  args: unknown[];
  rounds: number;
  /** How many times as fast as each peer it should be. */
  native?: number;
  wasm?: number;
}

const asHex = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(asHex) : value instanceof Uint8Array ? `0x${toHex(value)}` : value;
const spelled = (answer: unknown): string => String(asHex(answer)).toLowerCase();

function seededBlob(seed: number): Uint8Array<ArrayBuffer> {
  let state = seed + 1;
  return Uint8Array.from({ length: 131_072 }, (_, i) => {
    state = (state * 48_271) % 0x7fff_ffff;
    return state % (i % 32 === 0 ? 0x73 : 256);
  });
}

function tasksOn(kzg: Kzg, blobs: Uint8Array[]): Task[] {
  const commitments = blobs.map((blob) => kzg.blobToKzgCommitment(blob));
  const proofs = blobs.map((blob, i) => kzg.computeBlobKzgProof(blob, commitments[i]));
  const [blob, commitment] = [blobs[0], commitments[0]];
  const { cells, proofs: cellProofs } = kzg.computeCellsAndKzgProofs(blob);
  const indices = [...cells.keys()];
  const verifyCells: Task["names"] = ["verifyCellKzgProofBatch", "verifyCellKzgProofBatch"];
  const cellBatch = [indices.map(() => commitment), indices, cells, cellProofs];
  return [
    {
      title: "Commitment",
      names: ["blobToKzgCommitment", "blobToKzgCommitment"],
      args: [blob],
      rounds: 5,
      native: 1.3,
    },
    {
      title: "Blob proof",
      names: ["computeBlobKzgProof", "computeBlobProof"],
      args: [blob, commitment],
      rounds: 5,
      native: 1.2,
    },
    {
      title: "Cells and proofs",
      names: ["computeCellsAndKzgProofs", "computeCellsAndProofs"],
      args: [blob],
      rounds: 2,
      native: 1.2,
    },
    {
      title: "Verifying a blob",
      names: ["verifyBlobKzgProof", "verifyBlobKZGProof"],
      args: [blob, commitment, proofs[0]],
      rounds: 21,
      wasm: 3,
    },
    {
      title: "Verifying six blobs",
      names: ["verifyBlobKzgProofBatch", "verifyBlobProofBatch"],
      args: [blobs, commitments, proofs],
      rounds: 7,
      wasm: 3,
    },
    {
      title: "Verifying a cell",
      names: verifyCells,
      args: cellBatch.map((list) => list.slice(0, 1)),
      rounds: 11,
      wasm: 3,
    },
    { title: "Verifying 128 cells", names: verifyCells, args: cellBatch, rounds: 7, wasm: 3 },
    {
      title: "Recovery from half",
      names: ["recoverCellsAndKzgProofs", "recoverCellsAndProofs"],
      args: [indices.slice(64), cells.slice(64)],
      rounds: 2,
      wasm: 3,
    },
  ];
}

const loadNative = memoize(async (precompute: number) =>
  (await import("../peers/c-kzg.ts")).loadNative(precompute).catch((error) => {
    throw new Unavailable(`c-kzg needs a C++ compiler and Node's headers. ${error.message}`);
  }),
);

/** Each peer meets ours on the form of data that it takes: c-kzg on bytes, and kzg-wasm on hex. */
async function raceOn(bench: Bench, task: Task, kzg: Kzg, wasmPeer: object): Promise<Record<string, Cell>> {
  const [name, wasmName] = task.names;
  const [inBytes, inHex] = [task.args, task.args.map(asHex)];
  const expected = spelled(Reflect.get(kzg, name as string)(...inBytes));
  const calling =
    (load: () => object | Promise<object>, method: string, args: unknown[]): Contender =>
    async () => {
      const library = await load();
      const call = () => Reflect.get(library, method)(...args);
      return () => timed(call, (answer) => checkAnswer(Number(spelled(answer) === expected), 1));
    };
  const contenders: Record<string, Contender> = {
    Ours: calling(() => kzg, name, inBytes),
    "Ours, in hex": calling(() => kzg, name, inHex),
    "kzg-wasm": calling(() => wasmPeer, wasmName, inHex),
  };
  if (bench.runtime === "node") {
    contenders["c-kzg"] = calling(() => loadNative(0), name, inBytes);
    contenders["c-kzg, precomputed"] = calling(() => loadNative(8), name, inBytes);
  }
  const times = await race(contenders, bench.rounds(task.rounds));
  return {
    ...times,
    "Over c-kzg": ratio(times["c-kzg"], times.Ours, { atLeast: task.native }),
    "Over kzg-wasm": ratio(times["kzg-wasm"], times["Ours, in hex"], { atLeast: task.wasm }),
  };
}

export const kzg: Suite = {
  summary: "Ethereum's blobs and cells, against native c-kzg and kzg-wasm",
  runtimes: ["node", "chromium"],
  packages: ["kzg-wasm"],
  async run(bench) {
    const blobs = Array.from({ length: BLOBS_IN_A_TRANSACTION }, (_, seed) => seededBlob(seed));
    const { loadKZG } = await import("kzg-wasm");
    const start = performance.now();
    const wasmPeer = await loadKZG(0);
    const peerLoading = figure(performance.now() - start, "ms");

    await using kzg = await loadKzg(bench.settings.engine);
    for (let call = 0; call < CALLS_BEFORE_TABLES; call++) kzg.computeCellsAndKzgProofs(blobs[0]);
    const rows: Record<string, Cell>[] = [];
    for (const task of tasksOn(kzg, blobs)) {
      await bench.measure("KZG on one thread, with our tables built", { Call: task.title }, async () => {
        const row = await raceOn(bench, task, kzg, wasmPeer);
        rows.push(row);
        return row;
      });
    }

    await bench.measure("KZG from nothing: medians over fresh processes or browsers", {}, async () => {
      const expected = toHex(kzg.blobToKzgCommitment(blobs[0]));
      const runs: { load: number; total: number }[] = [];
      while (runs.length < bench.rounds(3)) {
        runs.push(await inFreshRuntime<typeof firstCommitment>("first-commitment", expected, blobs[0]));
      }
      const [load, total] = (["load", "total"] as const).map((name) =>
        figure(median(runs.map((run) => run[name])), "ms"),
      );
      return {
        Loading: load,
        "kzg-wasm's loading": peerLoading,
        "Over kzg-wasm": ratio(peerLoading, load, { atLeast: 20 }),
        "With a first commitment": total,
        "Over kzg-wasm's warm commitment": ratio(rows[0]["kzg-wasm"], total, { atLeast: 1 }),
      };
    });

    await bench.measure("proveBlobs on six blobs, with cells", {}, async () => {
      const expected = spelled(kzg.computeCellsAndKzgProofs(blobs[5]).proofs);
      const prove = () =>
        timed(
          () => kzg.proveBlobs(blobs, { cells: true }),
          (proved) => checkAnswer(spelled(proved[5].proofs), expected),
        );
      const first = figure(await prove(), "ms");
      const { Later } = await race({ Later: () => prove }, bench.rounds(4));
      const Memory = mebibytes(await kzg.memoryUsed(), { atMost: 96 });
      return { Threads: String(kzg.info.threads), First: first, Later, Memory };
    });
  },
};
