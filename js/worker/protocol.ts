import type { Instance } from "../wasm/instance.ts";
import type { Jobs, Queries, Refusal, ScalarInput } from "../wasm/surface.ts";

type JobResults = { [K in keyof Jobs]: (...args: Parameters<Jobs[K]>) => Uint8Array };

/** All that a client can ask of an instance, wherever that runs. */
export type Commands = Omit<Instance, "wasm" | "explain"> & Queries & JobResults;
export type Command = keyof Commands;
export type Arguments<C extends Command> = Parameters<Commands[C]>;
export type Result<C extends Command> = ReturnType<Commands[C]>;

/** Commands run in the order they were sent. Cancelling overtakes them, and gets no answer. */
export type Request =
  { type: "run"; id: number; command: Command; args: unknown[] } | { type: "cancel"; id: number };

export type Reply =
  | { type: "result"; id: number; value: unknown }
  | { type: "refusal"; id: number; refusal: Refusal }
  | { type: "progress"; id: number; fraction: number }
  | { type: "trap"; message: string };

/** The scalars among a command's arguments. Whoever holds them last wipes them. */
export function secretsOf(command: Command, args: readonly unknown[]): Uint8Array[] {
  return command === "startMsm" ? (args[0] as ScalarInput[]).map(({ bytes }) => bytes) : [];
}

/** The buffers of the byte arrays among `values`. They move with a message instead of being copied. */
export function buffersOf(values: readonly unknown[]): ArrayBuffer[] {
  return values.filter(ArrayBuffer.isView).map(({ buffer }) => buffer as ArrayBuffer);
}
