export type { FileSource, LazySection, ReadOptions, Section } from "../source/file.ts";
export {
  type Halo2IpaParams,
  type Halo2KzgParams,
  type Halo2Options,
  type Halo2Params,
  readHalo2Params,
} from "./halo2.ts";
export { type KzgSetup, readKzgSetup } from "./kzg.ts";
export { type Ptau, type PtauSection, readPtau } from "./ptau.ts";
export { readTableInfo } from "./table.ts";
export { readWtns, type Wtns } from "./wtns.ts";
export { type Groth16Zkey, type PlonkZkey, readZkey, type Zkey } from "./zkey.ts";
