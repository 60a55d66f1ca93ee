import type { Command } from "commander";
import { badFile, hasCode } from "../../errors.ts";
import { parseProof, parsePublicSignals } from "../../groth16/json.ts";
import { createVerifier } from "../../groth16/verifier.ts";
import { FORGEABLE_NOTE, forgeableKey } from "../../groth16/verifying-key.ts";
import type { SnarkjsCurve } from "../../manifest.ts";
import { engineOptionsOf } from "../engine.ts";
import { inFile } from "../failure.ts";
import { defineCommand, type EngineFlags, option } from "../flags.ts";
import { readJson } from "../json.ts";
import { print, remark } from "../print.ts";

interface VerifyFlags extends EngineFlags {
  allowForgeableKey?: boolean;
}

export function verifyCommand(): Command {
  return defineCommand(
    "verify",
    "check a Groth16 proof; the exit status is 0 only if it is valid",
    [option("--allow-forgeable-key", "for tests: take a key that has had no contribution")],
    ["verification_key.json public.json proof.json"],
  )
    .argument("<key>", "the verification key, as snarkjs exports it")
    .argument("<public>", "the public signals")
    .argument("<proof>", "the proof")
    .action(verify);
}

async function verify(
  keyPath: string,
  publicPath: string,
  proofPath: string,
  flags: VerifyFlags,
): Promise<void> {
  const [key, signals, proof] = [
    await readJson(keyPath),
    await readJson(publicPath),
    await readJson(proofPath),
  ];
  if (Array.isArray(proof.value) && !Array.isArray(signals.value)) {
    throw badFile(`${proof.name} holds public signals; the order is the key, the public signals, the proof`);
  }
  const engine = engineOptionsOf(flags);
  const options = { ...engine, mode: engine.mode ?? "inline", allowForgeableKey: true };
  const verifier = await inFile(key.name, () => createVerifier(key.value, options));
  try {
    const { curve, nPublic, isForgeable } = verifier.info;
    if (isForgeable && !flags.allowForgeableKey)
      await inFile(key.name, () => Promise.reject(forgeableKey("--allow-forgeable-key")));
    const fault = await verifier.explain(signals.value, proof.value);
    // A failed equation is no one file's fault.
    const isOfSignals = refuses(() => parsePublicSignals(signals.value, curve as SnarkjsCurve, nPublic));
    const isOfProof = refuses(() => parseProof(proof.value, curve as SnarkjsCurve)) || fault?.includes("pi_");
    const file = isOfSignals ? signals.name : isOfProof ? proof.name : undefined;
    const reason = file ? `${file}: ${fault}` : fault;
    const notes = isForgeable ? [FORGEABLE_NOTE] : [];
    for (const note of notes) remark(`note: ${note}`);
    print(flags, { valid: !reason, reason, file, curve, notes }, reason ? `INVALID: ${reason}` : "OK");
    if (reason) process.exitCode = 1;
  } finally {
    await verifier.dispose();
  }
}

function refuses(parse: () => unknown): boolean {
  try {
    return !parse();
  } catch (error) {
    return hasCode(error, "BAD_INPUT");
  }
}
