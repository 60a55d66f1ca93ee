import { CannotRun, type Contender, type Instance, type Timed } from "../benchmark/contender.ts";
import type { Peer } from "../catalog.ts";
import type { PeerReply, PeerRequest } from "./protocol.ts";

/** Peers block their thread, so each runs in a worker, which also times it. Nothing is downloaded before this call. */
export function peerContender(peer: Peer, instances: Map<number, Instance>): Contender {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  let end: (reason: string) => void;
  const ended = new Promise<PeerReply>((resolve) => {
    end = (error) => resolve({ error });
  });
  worker.onerror = (event) => end(event.message || "Its worker did not load.");

  async function ask(request: PeerRequest): Promise<Timed<Uint8Array>> {
    const answered = new Promise<PeerReply>((resolve) => {
      worker.onmessage = (event) => resolve(event.data);
    });
    worker.postMessage(request);
    const reply = await Promise.race([ended, answered]);
    if ("error" in reply) throw new CannotRun(`${peer} failed here: ${reply.error}`);
    return reply;
  }

  return {
    setup: { implementation: peer, threads: 1 },
    async instance({ n }) {
      const instance = instances.get(n);
      if (!instance) throw new CannotRun("No inputs of this size could be made.");
      return instance;
    },
    async load({ curve, group }, points) {
      const { ms } = await ask({ peer, curve, group, points });
      return { loadMs: ms, msm: (scalars) => ask({ scalars }) };
    },
    async dispose() {
      worker.terminate();
      end("It was stopped.");
    },
  };
}
