import { Runner } from "../circom/runner.ts";
import type { News, Reply, Request } from "./protocol.ts";

/** Serves one witness module, in a worker or on the caller's thread. */
export function serveCircuit(reply: (reply: Reply) => void): { receive(request: Request): Promise<void> } {
  let id = 0;
  const tell = (news: News): void => reply({ type: "news", id, news });
  const runner = new Runner((piece) => tell({ piece }));
  async function receive(request: Request): Promise<void> {
    if (request.type !== "circuit") return;
    id = request.id;
    try {
      const value = await (runner[request.command] as (...args: unknown[]) => unknown)(...request.args);
      tell({ memoryUsed: runner.memoryUsed() });
      reply({ type: "result", id, value, isSecret: ArrayBuffer.isView(value), ms: 0 });
    } catch (error) {
      reply({ type: "refusal", id, refusal: { code: "BAD_FILE", message: String(error) } });
    }
    // After the answer, so that the proof need not wait for it.
    if (request.command === "run") runner.wipe();
  }
  return { receive };
}
