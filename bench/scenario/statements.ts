import { askHost, download, hostUrl } from "./host.ts";

export interface Proved {
  proof: object;
  publicSignals: string[];
}

/** A key with a witness, or with the circuit and input that give one. */
export type Statement = { zkey: Uint8Array } & (
  | { witness: Uint8Array }
  | { circuit: Uint8Array; input: Record<string, string> }
);

export const semaphore = async () => ({
  zkey: await download("/data/zkey-semaphore"),
  circuit: await download("/data/circuit-semaphore"),
  input: await (await askHost("/data/input-semaphore")).json(),
});

/** One of the settings' circuits, by its index. */
export const witnessed = async (index: number) => ({
  zkey: await download(`/data/zkey-${index}`),
  witness: await download(`/data/wtns-${index}`),
});

export const statementOf = (id: "semaphore" | number): Promise<Statement> =>
  id === "semaphore" ? semaphore() : witnessed(id);

export interface ServedFile {
  name: string;
  bytes: number;
  integrity: string;
}

/** The packed key holds the circuit, if there is one. */
export type Served = Record<"zkey" | "gzipped" | "packed", ServedFile> & { circuit?: ServedFile };

export const served = async (id: string): Promise<Served> => (await askHost(`/served?id=${id}`)).json();

export const urlOf = ({ name }: ServedFile, mbit = Infinity): string =>
  hostUrl(`/file?name=${name}&mbit=${mbit}`).href;
