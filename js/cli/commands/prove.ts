import type { Command } from "commander";
import { badFile, badOption } from "../../errors.ts";
import { readZkey } from "../../files/zkey.ts";
import { captureSettings } from "../../groth16/options.ts";
import { infoOf, openAndProve } from "../../groth16/proofs.ts";
import { computedWitness, givenWitness } from "../../groth16/witness.ts";
import { openPackedKey } from "../../keys/stored.ts";
import type { Curve, Section, Validation } from "../../types.ts";
import { engineOptionsOf } from "../engine.ts";
import { inFile } from "../failure.ts";
import { defineCommand, type EngineFlags, option, outputPath, validateOption } from "../flags.ts";
import { examine, type Input, openInput } from "../input.ts";
import { readJson } from "../json.ts";
import { prepareOutputs } from "../output.ts";
import { print, remark } from "../print.ts";
import { progressBar } from "../progress.ts";
import { partOfWitness, readScalars, wtnsOf } from "../scalars.ts";
import { STANDARD_STREAM } from "../streams.ts";
import { type Valuable, valuableIn } from "../valuable.ts";

interface ProveFlags extends EngineFlags {
  circuit?: string;
  input?: string;
  reduce?: boolean;
  check: boolean;
  validate?: Validation;
  integrity?: string;
}

export function proveCommand(): Command {
  const options = [
    option("--circuit <file>", "circom's witness module, to compute the witness from --input"),
    option("--input <file>", "the circuit's input signals, as JSON"),
    option("--reduce", "take values modulo the group order, rather than refuse large ones"),
    option("--no-check", "do not verify the proof before writing it"),
    validateOption(),
    option("--integrity <hash>", "refuse a key that lacks this hash, sha256-<base64>"),
  ];
  return defineCommand("prove", "make a Groth16 proof that snarkjs verifies", options, [
    "circuit.zkey witness.wtns proof.json public.json",
    "circuit.zkey --circuit circuit.wasm --input input.json proof.json public.json",
    "circuit.pack --input input.json proof.json public.json",
  ])
    .usage("[options] <zkey> [witness] <proof> <public>")
    .argument("<zkey>", "a zkey or a packed key, gzipped or not")
    .argument("<files...>", "the witness (wtns or JSON) unless --input is given, then the two files to write")
    .action(prove);
}

async function prove(zkey: string, files: string[], flags: ProveFlags): Promise<void> {
  const { circuit, input, validate, integrity, reduce, check } = flags;
  const [proofPath, publicPath] = outputPathsOf(files, flags);
  // The prover unpacks the key itself, after checking the file as it was given.
  const key = await openInput(zkey, undefined, true);
  const kind = await valuableIn(key.content);
  if (kind?.startsWith("a witness")) throw badFile(`${key.name}: this is ${kind}; the key comes first`);
  if (input !== undefined && circuit === undefined && kind !== "a packed key") {
    throw badOption("--circuit and --input go together, unless a packed key holds the circuit");
  }
  const mayReplace = async (found: Valuable) =>
    found === "a witness in JSON" && mayBePublicSignals(publicPath, key);
  const write = await prepareOutputs(
    [{ path: proofPath }, { path: publicPath, mayReplace }],
    [zkey, input ?? files[0], circuit ?? zkey],
  );
  const module = circuit === undefined ? undefined : await openInput(circuit);
  const options = { circuit: module?.content, validate, integrity, reduce, check, onLog: remark };
  const onProgress = progressBar("Proving");
  const settings = captureSettings({ ...engineOptionsOf(flags), ...options, onProgress }, "prove");
  const statement =
    input === undefined
      ? givenWitness(await readWitness(files[0], key, flags), settings)
      : computedWitness((await readJson(input)).value, settings);
  const { opening, parts, result } = await openAndProve(key.content, statement, settings).finally(
    statement.end,
  );
  const [{ proof, publicSignals }, { notes }] = [result, infoOf(parts)];
  await opening.dispose();

  await write(...[proof, publicSignals].map((value) => [`${JSON.stringify(value, null, 1)}\n`]));
  for (const note of notes) remark(`note: ${note}`);
  if ([proofPath, publicPath].includes(STANDARD_STREAM)) return;
  const outcome = { proof: proofPath, public: publicPath, verified: check, curve: proof.curve, notes };
  print(flags, outcome, `Wrote ${proofPath} and ${publicPath}${check ? "" : ", unchecked"}`);
}

function outputPathsOf(files: string[], { circuit, input }: ProveFlags): string[] {
  if (circuit !== undefined && input === undefined) throw badOption("--circuit and --input go together");
  if (files.length !== (input === undefined ? 3 : 2)) {
    const witness =
      input === undefined ? "a witness, or --circuit and --input, and then " : "no witness, only ";
    throw badOption(`after the key, give ${witness}the files for the proof and the public signals`);
  }
  return files.slice(-2).map(outputPath);
}

async function shapeOf(key: Input): Promise<{ curve: Curve; nVars: number; nPublic: number }> {
  const { kind, content } = await examine(key);
  return inFile(key.name, async () =>
    kind === "packed-key" ? (await openPackedKey(content)).header : readZkey(content),
  );
}

/** Public signals may start with 1, as a witness does. Only their number tells them from one. */
async function mayBePublicSignals(path: string, key: Input): Promise<boolean> {
  if (path === STANDARD_STREAM) return true;
  const { value } = await readJson(path).catch(() => ({ value: undefined }));
  return Array.isArray(value) && value.length <= (await shapeOf(key)).nPublic;
}

/** A wtns file as it is, or the scalars of any other. */
async function readWitness(path: string, key: Input, { reduce }: ProveFlags): Promise<Section> {
  const input = await openInput(path, "scalars");
  if (input.kind === "wtns") return inFile(input.name, () => wtnsOf(input).then(() => input.content));
  const { curve, nVars } = await shapeOf(key);
  const scalars = await readScalars(input, { curve, defaultFormat: "le" }, { reduce });
  return inFile(input.name, () => partOfWitness(scalars, { nVars, start: 0 }).bytes);
}
