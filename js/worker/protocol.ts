import type { Refusal } from "../wasm/surface.ts";
import type { Command } from "./commands.ts";

/** Commands run in the order they were sent. Cancelling overtakes them, and gets no answer. */
export type Request =
  { type: "run"; id: number; command: Command; args: unknown[] } | { type: "cancel"; id: number };

export type Reply =
  | { type: "result"; id: number; value: unknown; isSecret: boolean; ms: number }
  | { type: "refusal"; id: number; refusal: Refusal }
  | { type: "progress"; id: number; fraction: number }
  | { type: "trap"; message: string };
