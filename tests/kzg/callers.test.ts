// The real libraries each build a blob transaction with the object as it is.
import { join } from "node:path";
import { loadKzg } from "msm-wasm/kzg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ensurePackages } from "../../scripts/setup/packages.mjs";
import { full } from "../support/environment.ts";
import { hex, randomBlob, range } from "./support.ts";

describe.skipIf(!full)("callers, which are slow to install", () => {
  const to = `0x${"11".repeat(20)}`;
  const key = `0x${"22".repeat(32)}`;
  const blob = hex(randomBlob(60));
  let kzg, libraries, commitment, versionedHash, proof, proofs;

  beforeAll(async () => {
    const folder = join(import.meta.dirname, "callers");
    await ensurePackages(process.env, folder);
    libraries = await import(join(folder, "index.js"));
    kzg = await loadKzg();
    [{ commitment, versionedHash, proof }] = await kzg.proveBlobs([blob]);
    [{ proofs }] = await kzg.proveBlobs([blob], { cells: true });
  });
  afterAll(() => kzg.dispose());

  test("viem", async () => {
    const { viem, viemAccounts } = libraries;
    const account = viemAccounts.privateKeyToAccount(key);
    const signed = await account.signTransaction({
      chainId: 1,
      to,
      blobs: [blob],
      kzg,
      maxFeePerBlobGas: 1n,
    });
    expect(viem.parseTransaction(signed)).toMatchObject({
      blobVersionedHashes: [versionedHash],
      sidecars: [{ blob, commitment, proof }],
    });
  });

  test("ox", () => {
    const { Blobs, BlobCells, Kzg, TxEnvelopeEip4844 } = libraries.ox;
    const [blobs, options] = [[blob], { kzg: Kzg.from(kzg) }];
    const sidecars = {
      blobs,
      commitments: Blobs.toCommitments(blobs, options),
      cellProofs: Blobs.toCellProofs(blobs, options),
    };
    const blobVersionedHashes = Blobs.toVersionedHashes(blobs, options);
    const serialized = TxEnvelopeEip4844.serialize({ chainId: 1, to, blobVersionedHashes, sidecars });
    expect(TxEnvelopeEip4844.deserialize(serialized)).toMatchObject({
      blobVersionedHashes: [versionedHash],
      sidecars: { commitments: [commitment], cellProofs: proofs },
    });
    const { cells } = BlobCells.fromBlob(blob, options);
    expect(BlobCells.recover(range(64, 64), cells.slice(64), options).proofs).toEqual(proofs);
  });

  test("ethers", async () => {
    const { Transaction, Wallet } = libraries.ethers;
    const transaction = Transaction.from({ type: 3, chainId: 1, to, kzg, blobs: [blob] });
    transaction.signature = new Wallet(key).signingKey.sign(transaction.unsignedHash);
    const parsed = Transaction.from(transaction.serialized);
    expect(parsed.blobVersionedHashes).toEqual([versionedHash]);
    expect(parsed.blobs).toEqual([{ data: blob, commitment, proof }]);
  });

  test.for(["Cancun", "Osaka"])("ethereumjs, on %s", (fork) => {
    const { Common, Hardfork, Mainnet } = libraries.common;
    const { createBlob4844Tx, createBlob4844TxFromSerializedNetworkWrapper: parse } = libraries.tx;
    const common = new Common({ chain: Mainnet, hardfork: Hardfork[fork], customCrypto: { kzg } });
    const signed = createBlob4844Tx({ to, blobs: [blob] }, { common }).sign(Buffer.from(key.slice(2), "hex"));
    // Parsing verifies the proofs.
    expect(parse(signed.serializeNetworkWrapper(), { common })).toMatchObject({
      blobVersionedHashes: [versionedHash],
      kzgCommitments: [commitment],
      kzgProofs: fork === "Cancun" ? [proof] : proofs,
    });
  });
});
