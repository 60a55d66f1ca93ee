// snarkjs's ceremonies, stock and accelerated. A beacon is a contribution without randomness, so files can be compared.
import { readZkey } from "msm-wasm/files";
import { accelerate } from "msm-wasm/snarkjs";
import { checkAnswer, race, type Trial, timed, toHex } from "../scenario/race.ts";
import { medianRatio, medianTime, type Row } from "../scenario/results.ts";
import { witnessed } from "../scenario/statements.ts";
import type { Bench } from "../scenario/suite.ts";

const TABLE = "snarkjs's ceremonies on all cores: medians";
const BEACON = ["benchmark", "0123456789abcdef", 10] as const;
const [POWER, SMOKE_POWER] = [10, 4];

/** What is called here of snarkjs, which has no declarations. */
interface Snarkjs {
  curves: { getCurveFromName(name: string): Promise<object> };
  zKey: { beacon: Beacon };
  powersOfTau: {
    newAccumulator(curve: object, power: number, file: object): Promise<unknown>;
    beacon: Beacon;
    preparePhase2(ptau: Uint8Array, file: object): Promise<unknown>;
  };
}
type Beacon = (before: Uint8Array, file: object, ...beacon: typeof BEACON) => Promise<unknown>;

/** Writes a file. */
type Step = (file: object) => Promise<unknown>;

async function written(step: Step): Promise<Uint8Array<ArrayBuffer>> {
  const file: { type: "mem"; data?: Uint8Array<ArrayBuffer> } = { type: "mem" };
  await step(file);
  if (!file.data) throw new Error("snarkjs wrote no file");
  return file.data;
}

/** Each round has a new, cold engine, as a participant has. Neither side's start-up is timed. */
async function compare(bench: Bench, curve: "bn254" | "bls12-381", step: Step): Promise<Row["cells"]> {
  const snarkjs = await import("snarkjs");
  let expected: string | undefined;
  const check = async (file: Uint8Array<ArrayBuffer>): Promise<void> => {
    const hash = toHex(new Uint8Array(await crypto.subtle.digest("SHA-256", file)));
    expected ??= hash;
    checkAnswer(hash, expected);
  };
  const stock: Trial = () => timed(() => written(step), check);
  const accelerated: Trial = async () => {
    const boost = await accelerate(snarkjs, { curve });
    const ms = await stock().finally(boost.dispose);
    if (boost.batches === 0 || boost.bypassed > 0) throw new Error("snarkjs computed on its own");
    return ms;
  };
  const { other, ours } = await race({ other: () => stock, ours: () => accelerated }, bench.rounds(1));
  return {
    Stock: medianTime(other),
    Accelerated: medianTime(ours),
    "Speed-up": medianRatio(other, ours, bench.settings.smoke ? {} : { atLeast: 5 }),
  };
}

export async function measureCeremonies(bench: Bench): Promise<void> {
  const { curves, powersOfTau, zKey } = (await import("snarkjs")) as unknown as Snarkjs;
  const { circuits, smoke } = bench.settings;

  await bench.measure(TABLE, { Step: `zKey.beacon, ${circuits[0]}` }, async () => {
    const { zkey } = await witnessed(0);
    const { curve } = await readZkey(zkey);
    // snarkjs's workers start before the clock does.
    await curves.getCurveFromName(curve);
    return compare(bench, curve, (file) => zKey.beacon(zkey, file, ...BEACON));
  });

  const power = smoke ? SMOKE_POWER : POWER;
  await bench.measure(TABLE, { Step: `preparePhase2, 2^${power} powers` }, async () => {
    const curve = await curves.getCurveFromName("bn254");
    const empty = await written((file) => powersOfTau.newAccumulator(curve, power, file));
    const ptau = await written((file) => powersOfTau.beacon(empty, file, ...BEACON));
    return compare(bench, "bn254", (file) => powersOfTau.preparePhase2(ptau, file));
  });
}
