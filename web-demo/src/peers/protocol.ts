import type { Timed } from "../benchmark/contender.ts";
import type { Peer, Subject } from "../catalog.ts";

export type PeerRequest = ({ peer: Peer; points: Uint8Array } & Subject) | { scalars: Uint8Array };

/** `value` is the sum, or empty after loading points. */
export type PeerReply = Timed<Uint8Array> | { error: string };
