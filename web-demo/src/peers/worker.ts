import arkworksUrl from "arkworks-peer.wasm?url";
import { loadArkworks } from "../../../bench/peers/arkworks/loader.ts";
import { time } from "../benchmark/contender.ts";
import type { Peer, Subject } from "../catalog.ts";
import { messageOf } from "../format.ts";
import type { PeerReply, PeerRequest } from "./protocol.ts";

type Msm = (scalars: Uint8Array) => Uint8Array;
type Load = (points: Uint8Array, subject: Subject) => Msm | Promise<Msm>;

const DOWNLOADS: Record<Peer, () => Promise<Load>> = {
  async arkworks() {
    const response = await fetch(arkworksUrl);
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
    // Streaming compilation would need the host to know wasm's media type.
    const module = await WebAssembly.compile(await response.arrayBuffer());
    return (points, { curve, group }) => loadArkworks(module, curve, group, points);
  },
  montgomery: async () => (await import("../../../bench/peers/montgomery.ts")).loadMontgomery,
};

let download: Promise<Load> | undefined;
let msm: Msm;

async function answer(request: PeerRequest): Promise<PeerReply> {
  if ("scalars" in request) return time(() => msm(request.scalars));
  download ??= DOWNLOADS[request.peer]();
  const load = await download;
  const { value, ms } = await time(() => load(request.points, request));
  msm = value;
  return { value: new Uint8Array(), ms };
}

addEventListener("message", async (event: MessageEvent<PeerRequest>) => {
  postMessage(await answer(event.data).catch((error) => ({ error: messageOf(error) })));
});
