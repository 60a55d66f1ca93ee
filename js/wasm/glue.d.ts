/** wasm-bindgen's glue, which scripts/build-js.mjs wraps so that each call gives an independent copy. */
declare module "glue:*" {
  export const createGlue: (host: import("./surface.ts").Host) => import("./surface.ts").Surface;
}

/** Set by scripts/build-js.mjs. A client works only with the worker script of the same build. */
declare const MSM_WASM_BUILD: string;
