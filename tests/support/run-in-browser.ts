export * from "../../tooling/run-in-browser.ts";
