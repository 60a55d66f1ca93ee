import type { Command } from "commander";
import { badFile } from "../../errors.ts";
import { NO_CONTRIBUTION } from "../../groth16/header.ts";
import { parseVerificationKey } from "../../groth16/json.ts";
import { faultOfProof, lacksContribution } from "../../groth16/verify.ts";
import { engineOptionsOf } from "../engine.ts";
import { inFile } from "../failure.ts";
import { defineCommand, type EngineFlags } from "../flags.ts";
import { readJson } from "../json.ts";
import { print, remark } from "../print.ts";

export function verifyCommand(): Command {
  return defineCommand(
    "verify",
    "check a Groth16 proof; the exit status is 0 only if it is valid",
    [],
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
  flags: EngineFlags,
): Promise<void> {
  const [keyFile, signals, proof] = [
    await readJson(keyPath),
    await readJson(publicPath),
    await readJson(proofPath),
  ];
  if (Array.isArray(proof.value) && !Array.isArray(signals.value)) {
    throw badFile(`${proof.name} holds public signals; the order is the key, the public signals, the proof`);
  }
  const key = await inFile(keyFile.name, () => parseVerificationKey(keyFile.value));
  const reason = await faultOfProof(key, signals.value, proof.value, engineOptionsOf(flags));
  const notes = lacksContribution(key) ? [NO_CONTRIBUTION] : [];
  for (const note of notes) remark(`note: ${note}`);
  print(flags, { valid: !reason, reason, curve: key.curve, notes }, reason ? `INVALID: ${reason}` : "OK");
  if (reason) process.exitCode = 1;
}
