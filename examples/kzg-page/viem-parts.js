// What the page uses of viem. An app with a bundler needs no such file.
export {
  serializeTransaction,
  sidecarsToVersionedHashes,
  stringToHex,
  toBlobSidecars,
  zeroAddress,
} from "viem";
