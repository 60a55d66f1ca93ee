import { loadKzg } from "msm-wasm/kzg";
import {
  serializeTransaction,
  sidecarsToVersionedHashes,
  stringToHex,
  toBlobSidecars,
  zeroAddress,
} from "viem";
import { onSubmit } from "../form.js";

let kzg;

onSubmit(async ({ message }, signal) => {
  kzg ??= await loadKzg({ signal });
  const sidecars = toBlobSidecars({ data: stringToHex(message.value), kzg });
  const hashes = sidecarsToVersionedHashes({ sidecars });
  // A wallet would add the nonce and the fees, and sign it.
  const transaction = serializeTransaction({
    type: "eip4844",
    chainId: 1,
    to: zeroAddress,
    blobVersionedHashes: hashes,
    sidecars,
  });
  const shown = sidecars.map(({ commitment, proof }, i) => ({ versionedHash: hashes[i], commitment, proof }));
  return [
    `The transaction has ${sidecars.length} blob(s), and ${transaction.length / 2 - 1} bytes with its sidecar:`,
    JSON.stringify(shown, null, 2),
  ];
});
