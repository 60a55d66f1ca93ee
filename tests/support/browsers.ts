export * from "../../tooling/browsers.ts";
