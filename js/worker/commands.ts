import type { Instance } from "../wasm/instance.ts";
import type { LongCommands, Queries } from "../wasm/surface.ts";

type LongResults = { [K in keyof LongCommands]: (...args: Parameters<LongCommands[K]>) => Uint8Array };

/** All that a client can ask of an instance, wherever that runs. */
export type Commands = Omit<Instance, "wasm"> & Queries & LongResults;
export type Command = keyof Commands;
export type Arguments<C extends Command> = Parameters<Commands[C]>;
export type Result<C extends Command> = ReturnType<Commands[C]>;

interface Declaration<C extends Command> {
  /** A method of the `Instance`, an export that returns at once, or an export that `step` then runs. */
  kind: C extends keyof LongCommands ? "long" : C extends keyof Queries ? "query" : "instance";
  /** Bytes that move to the server instead of being copied. A result that is bytes always moves. */
  moves?(args: Arguments<C>): Uint8Array[];
  /** They move too, and whoever holds them last wipes them. */
  secrets?(args: Arguments<C>): Uint8Array[];
  hasSecretResult?: true;
}

const instance = { kind: "instance" } as const;
const query = { kind: "query" } as const;
const long = { kind: "long" } as const;
const onSecrets = { ...long, hasSecretResult: true } as const;

export const COMMANDS: { [C in Command]: Declaration<C> } = {
  build: instance,
  start: instance,
  openPool: instance,
  buildPool: instance,
  attach: instance,
  help: instance,
  closePool: query,
  memoryUsed: instance,
  memoryFree: query,
  free: query,

  createHasher: instance,
  hash: { ...instance, moves: ([, bytes]) => [bytes] },
  freeHasher: instance,

  createBases: query,
  startAppend: { ...long, moves: ([, records]) => [records] },
  startFinish: long,
  startExport: long,
  suggestFormats: query,
  chooseTable: query,
  startPrecompute: long,
  startPointwise: { ...long, secrets: ([, , , , , scalars]) => (scalars ? [scalars.bytes] : []) },
  startMultiplesTable: long,
  startMultiples: { ...long, secrets: ([, scalars]) => [scalars.bytes] },
  startPointNtt: long,

  measureCopy: query,
  createCopy: query,
  readStored: query,
  appendStored: { ...query, moves: ([, records]) => [records] },

  plan: query,
  startMsm: { ...long, secrets: ([scalars]) => scalars.map(({ bytes }) => bytes), hasSecretResult: true },
  startPrepareScalars: { ...long, secrets: ([, scalars]) => [scalars.bytes], hasSecretResult: true },
  openMsm: { ...query, secrets: ([, , prepared]) => [prepared] },
  startMsmTask: onSecrets,
  sumPoints: { ...query, secrets: ([, records]) => [records] },

  startNtt: { ...long, secrets: ([values]) => [values.bytes], hasSecretResult: true },
  startVector: { ...long, secrets: ([, values]) => [values.bytes] },
  createVector: query,
  writeVector: { ...query, secrets: ([, , bytes]) => [bytes] },
  startReadVector: onSecrets,
  startVectorOperation: onSecrets,
  startVectorNtt: onSecrets,

  readCoefficients: { ...query, moves: ([, records]) => [records] },
  startProducts: onSecrets,
  startQuotient: onSecrets,
  finishProof: { ...query, secrets: ([, a, b, c]) => [a, b, c] },
  startVerifyingKey: long,
  startVerify: long,
  startMillerProduct: long,
  finishPairing: query,

  startGeneratePoints: long,
  startExpectedSum: { ...long, secrets: ([, , scalars]) => [scalars.bytes] },
  lastRun: query,
  injectTrap: query,
  occupyMemory: query,
  stopWiping: query,
};

export function secretsOf<C extends Command>(command: C, args: readonly unknown[]): Uint8Array[] {
  return COMMANDS[command].secrets?.(args as Arguments<C>) ?? [];
}

export function transfersOf<C extends Command>(command: C, args: readonly unknown[]): ArrayBuffer[] {
  const moved = [...(COMMANDS[command].moves?.(args as Arguments<C>) ?? []), ...secretsOf(command, args)];
  return moved.map(({ buffer }) => buffer as ArrayBuffer);
}
