export * as common from "@ethereumjs/common";
export * as tx from "@ethereumjs/tx";
export * as ethers from "ethers";
export * as ox from "ox";
export * as viem from "viem";
export * as viemAccounts from "viem/accounts";
