/** The prover that `groth16.prove` and `fullProve` share, for as long as its files stay the same. */
import { locate } from "../source/file.ts";
import { discard } from "../source/kinds.ts";
import { isRemote, type Version, versionIn, versionOf } from "../source/version.ts";
import { isModule } from "../start/assets.ts";
import { withController } from "../util/abort.ts";
import { areEqual } from "../util/bytes.ts";
import { Keeper } from "./keeper.ts";
import type { Parts } from "./open.ts";
import type { ProverSettings } from "./options.ts";
import { openAndProve, proveOn } from "./proofs.ts";
import type { ProofResult } from "./types.ts";
import type { Statement } from "./witness.ts";

interface KeptProver {
  parts: Parts;
  /** What must be the same for another call to use it. */
  identity: Version[];
  dispose(): Promise<void>;
}

/** The options that shape a prover. Those that are functions only say where our own files are. */
const SHAPING_OPTIONS = [
  "threads",
  "mode",
  "backend",
  "maxMemory",
  "maxCopyMemory",
  "validate",
  "integrity",
  "circuitIntegrity",
  "cache",
  "optimizeCircuit",
] as const;

export const provers = new Keeper<KeptProver>();
let lastCircuit: WeakRef<Uint8Array> | undefined;

/** Calls with the same circuit share one copy of it. */
export function sharedCopy(circuit: Uint8Array): Uint8Array {
  const last = lastCircuit?.deref();
  if (last && areEqual(last, circuit)) return last;
  const copy = circuit.slice();
  lastCircuit = new WeakRef(copy);
  return copy;
}

export async function proveInTurn(
  given: unknown,
  statement: Statement,
  settings: ProverSettings,
): Promise<ProofResult> {
  const key = Array.isArray(given)
    ? given.map((chunk) => locate(chunk, "The key"))
    : locate(given, "The key");
  try {
    return await withController([settings.signal], async ({ signal }) => {
      // A witness that is slow to arrive keeps no other call waiting.
      await statement.prepare(undefined, signal);
      return provers.inTurn(signal, () => proveWithKept(key, statement, { ...settings, signal }));
    });
  } finally {
    for (const source of [key, settings.circuit].flat()) discard(source);
  }
}

async function proveWithKept(
  key: unknown,
  statement: Statement,
  settings: ProverSettings,
): Promise<ProofResult> {
  const { kept } = provers;
  const { integrity, circuit, circuitIntegrity, signal } = settings;
  const files = [
    ...(integrity ? [] : [key].flat()),
    ...(circuitIntegrity || isOurs(circuit) ? [] : [circuit]),
  ];
  // A server's own answer tells the version of what it sends, so it is asked only about a file that we have.
  const isAsked = (file: unknown): boolean => !isRemote(file) || kept !== undefined;
  const versions = await Promise.all(
    files.map((file) => (isAsked(file) ? versionOf(file, signal) : undefined)),
  );
  const identity = [...loadedWith(settings), ...versions];
  const isSame =
    identity.length === kept?.identity.length &&
    identity.every((each, i) => each !== undefined && each === kept.identity[i]);
  if (isSame && !kept.parts.key.runner.pool.crew.signal.aborted)
    return proveOn(kept.parts, statement, settings);

  await provers.drop();
  const answers = new Map<string, Version>();
  const onResponse = (href: string, response: Response): unknown =>
    answers.set(href, versionIn(href, response));
  const { opening, parts, result } = await openAndProve(key, statement, settings, onResponse);
  const loaded = files.map((file, i) => (isRemote(file) ? answers.get(file.href) : versions[i]));
  const dispose = (): Promise<void> => opening.cached.then(() => opening.dispose());
  provers.kept = { parts, identity: [...loadedWith(settings), ...loaded], dispose };
  // A key that streams would be read again from this call's source, which is now the caller's to change.
  if (loaded.includes(undefined) || parts.readsSource) await provers.drop();
  return result;
}

/** Our own copy, a compiled module and no circuit at all are each known by their identity. */
function isOurs(circuit: unknown): boolean {
  return circuit === undefined || circuit instanceof Uint8Array || isModule(circuit);
}

function loadedWith(settings: ProverSettings): Version[] {
  const { circuit, circuitIntegrity, expectedKey } = settings;
  return [
    JSON.stringify(SHAPING_OPTIONS.map((name) => settings[name])),
    [expectedKey?.g1, expectedKey?.g2].join(),
    !circuitIntegrity && isOurs(circuit) ? (circuit ?? null) : "a file",
  ];
}
