import { MsmError } from "../errors.ts";
import type { Bytes } from "../util/bytes.ts";
import { Answer, CELLS, capture, captureLists, type Kind, lengthOf, placeIn, SIZES } from "./data.ts";
import { explain } from "./errors.ts";
import type { KzgFunctions } from "./types.ts";

/** Runs an export of the module on this thread. */
export type Call = (name: string, args: readonly Uint8Array[]) => Bytes;

export function functionsOn(call: Call): KzgFunctions {
  function withItems(name: string, given: Partial<Record<Kind, unknown>>): Bytes {
    const args = Object.entries(given).map(([kind, item]) => capture(kind as Kind, item));
    try {
      return call(name, args);
    } catch (thrown) {
      throw explain(thrown, (kind) => ({ name: kind }));
    }
  }

  function withLists(name: string, given: Partial<Record<Kind, unknown>>): Bytes {
    const args = captureLists(Object.keys(given) as Kind[], Object.values(given));
    try {
      return call(name, args);
    } catch (thrown) {
      throw explain(thrown, placeIn);
    }
  }

  const ofBlob = (name: string, blob: unknown, others = {}): Answer =>
    new Answer(withItems(name, { blob, ...others }), blob);
  const holds = ([verdict]: Bytes): boolean => verdict === 1;

  const functions: Record<keyof KzgFunctions, (...args: unknown[]) => unknown> = {
    blobToKzgCommitment: (blob) => ofBlob("blob_to_kzg_commitment", blob).take(),
    computeKzgProof(blob, z) {
      const answer = ofBlob("compute_kzg_proof", blob, { z });
      return [answer.take(SIZES.proof), answer.take()];
    },
    computeBlobKzgProof: (blob, commitment) => ofBlob("compute_blob_kzg_proof", blob, { commitment }).take(),
    verifyKzgProof: (commitment, z, y, proof) =>
      holds(withItems("verify_kzg_proof_batch", { commitment, z, y, proof })),
    verifyBlobKzgProof: (blob, commitment, proof) =>
      holds(withItems("verify_blob_kzg_proof_batch", { blob, commitment, proof })),
    verifyBlobKzgProofBatch: (blob, commitment, proof) =>
      holds(withLists("verify_blob_kzg_proof_batch", { blob, commitment, proof })),
    computeCells: (blob) => ofBlob("compute_cells", blob).takeAll(SIZES.cell),
    computeCellsAndKzgProofs: (blob) => ofBlob("compute_cells_and_kzg_proofs", blob).takeCellsAndProofs(),
    recoverCellsAndKzgProofs(cellIndex, cell) {
      const count = lengthOf("cell", cell);
      if (count < CELLS / 2 || count > CELLS) {
        throw new MsmError("BAD_LENGTH", `cells has ${count} items, but recovery takes from 64 to 128.`);
      }
      const bytes = withLists("recover_cells_and_kzg_proofs", { cellIndex, cell });
      return new Answer(bytes, (cell as unknown[])[0]).takeCellsAndProofs();
    },
    verifyCellKzgProofBatch: (commitment, cellIndex, cell, proof) =>
      holds(withLists("verify_cell_kzg_proof_batch", { commitment, cellIndex, cell, proof })),
  };
  return functions as KzgFunctions;
}
