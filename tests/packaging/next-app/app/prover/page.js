"use client";
import { createProver } from "msm-wasm/groth16";
import { useEffect } from "react";
import { prove } from "../../prove.js";

export default function Page() {
  useEffect(() => {
    globalThis.run = (input) => prove({ createProver }, location.origin, input);
  }, []);
  return <p>Ready</p>;
}
