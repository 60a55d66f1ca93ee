import report from "./report.cjs";

await report(() => import("../api.js"));
