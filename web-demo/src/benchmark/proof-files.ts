/** The files of a proof: the visitor's own, or the built-in circuit's. */

import { urls } from "virtual:circuit";
import type { Downloads } from "../downloads/downloads.ts";

export type Role = "key" | "witness" | "circuit" | "input";
export type ProofFiles = Partial<Record<Role, Blob>>;

/** A key, with either a witness or a circuit and its input. */
export type Statement = ProofFiles & { key: Blob };

/** What the files prove, if they are enough. A circuit with its input comes before a witness. */
export function statementOf({ key, witness, circuit, input }: ProofFiles): Statement | undefined {
  if (key && circuit && input) return { key, circuit, input };
  return key && witness && { key, witness };
}

export async function builtInStatement(downloads: Downloads): Promise<Statement> {
  return {
    input: await downloads.file("input.json", urls.input),
    circuit: await downloads.file("circuit.wasm", urls.circuit),
    key: await downloads.file("circuit.zkey", urls.key),
  };
}
