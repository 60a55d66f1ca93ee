import { createProver } from "msm-wasm/groth16";
import serve from "./serve.cjs";

serve(createProver);
