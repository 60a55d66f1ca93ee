import { messageOf } from "../format.ts";
import { time } from "../time.ts";
import type { LoadRequest, PeerReply, PeerRequest } from "./peer-protocol.ts";

type Msm = (scalars: Uint8Array) => Uint8Array;
type Load = (request: LoadRequest) => Msm | Promise<Msm>;

/** Makes this worker a peer's. Whatever `starting` takes is not timed. */
export function servePeer(starting: Load | Promise<Load>): void {
  let msm: Msm;

  async function answer(request: PeerRequest): Promise<PeerReply> {
    if ("scalars" in request) return time(() => msm(request.scalars));
    const load = await starting;
    const { value, ms } = await time(() => load(request));
    msm = value;
    return { value: new Uint8Array(), ms };
  }

  addEventListener("message", async (event: MessageEvent<PeerRequest>) => {
    postMessage(await answer(event.data).catch((error) => ({ error: messageOf(error) })));
  });
}
