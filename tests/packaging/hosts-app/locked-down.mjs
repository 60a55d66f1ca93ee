import "ses";

globalThis.lockdown();
await import("./server/server.mjs");
