export { type ErrorCode, MsmError } from "../errors.ts";
export { loadKzg } from "./load.ts";
export type * from "./types.ts";
