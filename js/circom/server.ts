import { Runner } from "./runner.ts";

export type Method = "open" | "sizesOf" | "run";

/** A client waits for each answer before it asks again. */
export interface CircuitRequest {
  type: "circuit";
  method: Method;
  args: unknown[];
}

export type CircuitReply =
  | { type: "result"; value: unknown; memoryUsed: number }
  | { type: "log"; piece: string }
  | { type: "exception"; text: string };

/** Serves one witness module, in a worker or on the caller's thread. */
export function serveCircuit(
  reply: (reply: CircuitReply, transfer: ArrayBuffer[]) => void,
): (request: CircuitRequest) => Promise<void> {
  const runner = new Runner((piece) => reply({ type: "log", piece }, []));
  return async ({ method, args }) => {
    try {
      const value = await (runner[method] as (...args: unknown[]) => unknown)(...args);
      const moved = value instanceof Uint32Array ? [value.buffer as ArrayBuffer] : [];
      reply({ type: "result", value, memoryUsed: runner.memoryUsed() }, moved);
    } catch (error) {
      reply({ type: "exception", text: String(error) }, []);
    }
    // After the answer, so that the proof need not wait for it.
    if (method === "run") runner.wipe();
  };
}
