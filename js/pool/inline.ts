import { createGlue } from "glue:unshared";
import { CALLER_SLICE_MS } from "../util/pace.ts";
import { Server } from "../worker/server.ts";
import { connectLocal } from "./link.ts";

/** An engine's instance on this thread. */
export const connectInline = connectLocal(
  (reply) => new Server({ unshared: createGlue }, CALLER_SLICE_MS, false, reply),
);
