import { createProver } from "msm-wasm/groth16";
import { prove } from "../../prove.js";

export async function POST(request) {
  return Response.json(
    await prove({ createProver }, "public", await request.json()).catch((error) => `${error}`),
  );
}
