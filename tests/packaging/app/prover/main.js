import { createProver } from "msm-wasm/groth16";
import { prove } from "../prove.js";

globalThis.run = (input) => prove({ createProver }, "/public", input);
