export { type ErrorCode, MsmError } from "./errors.ts";
export { detectFeatures } from "./start/features.ts";
export { clearCache } from "./table/cache.ts";
export type * from "./types.ts";
