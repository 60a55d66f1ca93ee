const report = require("./report.cjs");

report(() => ({ ...require("msm-wasm/bn254"), ...require("msm-wasm/testing") }));
