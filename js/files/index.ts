export { type KzgSetup, readKzgSetup } from "./kzg.ts";
export { type Ptau, type PtauSection, readPtau } from "./ptau.ts";
export type { FileSource, Section } from "./source.ts";
export { readTableInfo } from "./table.ts";
export { readWtns, type Wtns } from "./wtns.ts";
export { type Groth16Zkey, type PlonkZkey, readZkey, type Zkey } from "./zkey.ts";
