/** The worker script. One bundle serves browsers and Node, as a classic script and as a module. */
import { createGlue as shared } from "glue:shared";
import { createGlue as unshared } from "glue:unshared";
import { serveCircuit } from "./circuit-server.ts";
import { type PlainRequest, servePlain } from "./plain.ts";
import type { Reply, Request } from "./protocol.ts";
import { Server } from "./server.ts";

/** Long enough that pauses cost little, and short enough that a cancelled command ends promptly. */
const SLICE_MS = 40;

interface Parent {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  addEventListener(type: "message", listener: (event: { data: Request }) => void): void;
}

// Not an import, which a classic script lacks and a bundler would try to resolve.
const nodeParent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
const parent = (nodeParent ?? globalThis) as unknown as Parent;

function post(reply: Reply): void {
  const bytes = reply.type === "result" && ArrayBuffer.isView(reply.value) && reply.value.buffer;
  parent.postMessage(reply, bytes ? [bytes as ArrayBuffer] : []);
}

const server = new Server({ shared, unshared }, SLICE_MS, true, post);
const circuit = serveCircuit(post);
const plain = servePlain(post);
const receive = (request: Request | PlainRequest): unknown =>
  request.type === "plain"
    ? plain(request)
    : (request.type === "circuit" ? circuit : server).receive(request);
// To make its first MessageEvent, Node loads its whole HTTP client, which doubles a worker's start-up.
if (nodeParent) nodeParent.on("message", receive);
else parent.addEventListener("message", ({ data }) => receive(data));
