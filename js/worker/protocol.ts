import type { Refusal } from "../wasm/surface.ts";
import type { Command } from "./commands.ts";

/** Commands run in the order they were sent. Cancelling overtakes them, and gets no answer. */
export type Request =
  | { type: "run"; id: number; command: Command; args: unknown[] }
  | { type: "cancel"; id: number }
  | CircuitRequest;

/** A method of js/circom/runner.ts. It cannot be cancelled, and its client waits for the answer before it asks again. */
export interface CircuitRequest {
  type: "circuit";
  id: number;
  command: "open" | "sizesOf" | "run";
  args: unknown[];
}

/** What a circuit tells before its answer: an argument of `log()`, or the size of its memory. */
export type News = { piece: string } | { memoryUsed: number };

export type Reply =
  | { type: "result"; id: number; value: unknown; isSecret: boolean; ms: number }
  | { type: "refusal"; id: number; refusal: Refusal }
  | { type: "progress"; id: number; fraction: number }
  | { type: "news"; id: number; news: News }
  | { type: "trap"; message: string };
