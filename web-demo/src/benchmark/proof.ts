import type { CircuitInput, ProveOptions, Prover } from "msm-wasm/groth16";
import { keysOf, PROOF_PHASES, type ProofPhase } from "../catalog.ts";
import { engineOptions } from "../downloads/engine-files.ts";
import type { Proof, ProofTiming } from "../report/report.ts";
import { time } from "../time.ts";
import { summarise } from "./measure.ts";
import { builtInStatement, type ProofFiles, type Statement, statementOf } from "./proof-files.ts";
import type { Run } from "./run.ts";

/** Warm proofs are repeated for about this long, and at least once. */
const WARM = { budgetMs: 3000, most: 7 };
/** The share of the progress bar at which loading starts, and at which it ends. */
const LOADING = { from: 0.1, to: 0.3 };

interface Loaded {
  prover: Prover;
  loadMs: number;
  call(options: ProveOptions): Promise<unknown>;
}

async function load(run: Run, statement: Statement): Promise<Loaded> {
  const { downloads, report } = run;
  const { createProver, parseInput } = await downloads.script<typeof import("msm-wasm/groth16")>("groth16");
  const options = await engineOptions(report.settings, run);
  const { key, witness, circuit } = statement;
  const input = statement.input && parseInput(await statement.input.text());
  const onProgress = (share: number) =>
    run.advance({ detail: "Loading the key", fraction: LOADING.from + share * (LOADING.to - LOADING.from) });
  onProgress(0);

  // Only the key says which curve's wasm to download, so that wait falls within the call.
  const { value: prover, ms: loadMs } = await downloads.timeOffline(() =>
    createProver(key, { ...options, circuit, onProgress }),
  );
  return {
    prover,
    loadMs,
    call: (options) =>
      witness ? prover.prove(witness, options) : prover.fullProve(input as CircuitInput, options),
  };
}

function medians(timings: ProofTiming[]): Proof["warm"] {
  const samples = timings.map(({ ms }) => ms);
  const phases = keysOf(PROOF_PHASES)
    .filter((name) => name in timings[0].phases)
    .map((name) => [name, summarise(timings.map(({ phases }) => phases[name] ?? 0)).ms]);
  return { ...summarise(samples), samples, phases: Object.fromEntries(phases) };
}

/** Loads a key and proves with it several times. The report takes each result as it comes, so Stop keeps them. */
export async function makeProof(run: Run, files: ProofFiles): Promise<void> {
  const { report, signal } = run;
  const own = statementOf(files);
  run.advance({ title: "Making a proof", detail: "Getting the files" });
  const statement = own ?? (await builtInStatement(run.downloads));
  const { prover, loadMs, call } = await load(run, statement);

  async function prove(detail: string, from: number, share: number): Promise<ProofTiming> {
    const phases: ProofTiming["phases"] = {};
    const onPhase = (name: ProofPhase, ms: number): void => {
      phases[name] = (phases[name] ?? 0) + ms;
    };
    const onProgress = (done: number) =>
      run.advance({ detail, fraction: LOADING.to + (from + done * share) * (1 - LOADING.to) });
    onProgress(0);
    const { ms } = await time(() => call({ check: true, signal, onPhase, onProgress }));
    return { ms, phases };
  }

  try {
    const { nVars, nPublic, domainSize, resident, ...info } = prover.info;
    const circuit = own ? "own" : "built-in";
    const key = { keyBytes: statement.key.size, nVars, nPublic, domainSize, resident };
    const proof: Proof = { circuit, ...key, downloadMs: run.downloads.waitedMs, loadMs, verified: false };
    Object.assign(report, { info, proof });
    await run.showResults();

    proof.first = await prove("First proof", 0, 0.25);
    proof.verified = true;
    const count = Math.max(1, Math.min(WARM.most, Math.floor(WARM.budgetMs / proof.first.ms)));
    const warm: ProofTiming[] = [];
    for (;;) {
      proof.memoryBytes = await prover.memoryUsed();
      if (warm.length === count) return;
      await run.showResults();
      const share = 0.75 / count;
      warm.push(await prove(`Warm proof ${warm.length + 1} of ${count}`, 0.25 + warm.length * share, share));
      proof.warm = medians(warm);
    }
  } finally {
    await prover.dispose();
  }
}
