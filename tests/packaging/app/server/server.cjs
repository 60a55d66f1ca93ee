require("./serve.cjs")(require("msm-wasm/groth16").createProver);
