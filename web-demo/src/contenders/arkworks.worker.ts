import { loadArkworks } from "../../../bench/peers/arkworks/loader.ts";
import { servePeer } from "./peer-server.ts";

servePeer(({ module, curve, group, points }) =>
  loadArkworks(module as WebAssembly.Module, curve, group, points),
);
