import type { Subject } from "../catalog.ts";
import type { Timed } from "../time.ts";

/** `module` is the peer's wasm, if that is a file of its own. */
export type LoadRequest = Subject & { points: Uint8Array; module?: WebAssembly.Module };

export type PeerRequest = LoadRequest | { scalars: Uint8Array };

/** `value` is the sum, or empty after loading points. */
export type PeerReply = Timed<Uint8Array> | { error: string };
