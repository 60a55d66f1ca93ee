import { readFileSync } from "node:fs";
import { vectorPath } from "../support/environment.ts";

/** The seven blobs of c-kzg-4844's tests, each with the hex of its commitment. */
export function blobCases() {
  return Array.from({ length: 7 }, (_, i) => {
    const yaml = readFileSync(
      vectorPath("kzg4844", `blob_to_kzg_commitment_case_valid_blob_${i}`, "data.yaml"),
      "utf8",
    );
    const [blob, commitment] = yaml.match(/(?<=0x)\w+/g);
    return { blob: Buffer.from(blob, "hex"), commitment };
  });
}
