/** The files of a proof: the visitor's own, or the built-in circuit's. */

import { urls } from "virtual:circuit";
import type { Downloads } from "../downloads/downloads.ts";

export type Role = "key" | "witness" | "circuit" | "input";
export type ProofFiles = Partial<Record<Role, Blob>>;

/** A key, with either a witness or an input. An input needs a circuit, which a packed key may hold. */
export type Statement = ProofFiles & { key: Blob };

/** What the files prove, if they are enough. A circuit with its input comes before a witness. */
export function statementOf({ key, witness, circuit, input }: ProofFiles): Statement | undefined {
  if (key && circuit && input) return { key, circuit, input };
  if (key && witness) return { key, witness };
  return key && input && { key, input };
}

export async function builtInStatement(downloads: Downloads): Promise<Statement> {
  return {
    input: await downloads.file("input.json", urls.input),
    key: await downloads.file("circuit.pack", urls.key),
  };
}
