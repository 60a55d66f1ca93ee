export * from "../../tooling/server.ts";
