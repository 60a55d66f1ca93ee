export { type ErrorCode, MsmError } from "./errors.ts";
export { type ClearCacheOptions, clearCache, isCached } from "./source/cache.ts";
export * from "./stand-in/index.ts";
export { default } from "./stand-in/index.ts";
export { detectFeatures } from "./start/features.ts";
export type * from "./types.ts";
