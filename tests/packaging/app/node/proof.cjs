// Usage: node proof.cjs import|require INPUT
const [way, input] = process.argv.slice(2);

Promise.all([
  way === "import" ? import("msm-wasm/groth16") : require("msm-wasm/groth16"),
  import("../prove.js"),
])
  .then(([api, { prove }]) => prove(api, "public", JSON.parse(input)))
  .then((report) => console.log(JSON.stringify(report)));
