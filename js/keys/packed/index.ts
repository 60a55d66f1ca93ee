/** The file format of a packed proving key. It needs no engine, and checks no point. */
export { withYs, ysOf } from "./coordinates.ts";
export { isPackedKey } from "./header.ts";
export { type PackedKeyFile, readPackedKey } from "./read.ts";
export { type PackOptions, writePackedKey } from "./write.ts";
