import arkworksUrl from "arkworks-peer.wasm?url";
import type { Peer } from "../catalog.ts";
import type { Downloads } from "../downloads/downloads.ts";
import { VisitorError } from "../failures.ts";
import type { Timed } from "../time.ts";
import arkworksWorkerUrl from "./arkworks.worker.ts?worker&url";
import type { Contender, Instance } from "./contender.ts";
import montgomeryWorkerUrl from "./montgomery.worker.ts?worker&url";
import type { PeerReply, PeerRequest } from "./peer-protocol.ts";

const FILES: Record<Peer, { worker: string; wasm?: string }> = {
  arkworks: { worker: arkworksWorkerUrl, wasm: arkworksUrl },
  montgomery: { worker: montgomeryWorkerUrl },
};

/** Peers block their thread, so each runs in a worker, which also times it. Nothing is downloaded before this call. */
export async function peerContender(
  peer: Peer,
  instances: Map<number, Instance>,
  downloads: Downloads,
): Promise<Contender> {
  const files = FILES[peer];
  const startWorker = await downloads.worker(`${peer}.js`, files.worker, { type: "module" });
  const module = files.wasm ? await downloads.wasm(`${peer}.wasm`, files.wasm) : undefined;
  const worker = startWorker();
  let end: (reason: string) => void;
  const ended = new Promise<PeerReply>((resolve) => {
    end = (error) => resolve({ error });
  });
  worker.onerror = (event) => end(event.message || "Its worker did not start.");

  async function ask(request: PeerRequest): Promise<Timed<Uint8Array>> {
    const answered = new Promise<PeerReply>((resolve) => {
      worker.onmessage = (event) => resolve(event.data);
    });
    worker.postMessage(request);
    const reply = await Promise.race([ended, answered]);
    if ("error" in reply)
      throw new VisitorError(`${peer} does not run on this device.`, { cause: reply.error });
    return reply;
  }

  return {
    setup: { implementation: peer, threads: 1 },
    async instance({ n }) {
      const instance = instances.get(n);
      if (!instance) throw new VisitorError("No inputs of this size could be made.");
      return instance;
    },
    async load({ curve, group }, points) {
      const { ms } = await ask({ module, curve, group, points });
      return { loadMs: ms, msm: (scalars) => ask({ scalars }) };
    },
    async dispose() {
      worker.terminate();
      end("It was stopped.");
    },
  };
}
