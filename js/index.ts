export { type ErrorCode, MsmError } from "./errors.ts";
export { clearCache } from "./source/cache.ts";
export { detectFeatures } from "./start/features.ts";
export type * from "./types.ts";
