// Usage: node SERVER ZKEY CIRCUIT INPUT [FOLDER]. The folder has the package's wasm and worker.js.
module.exports = async function serve(createProver) {
  const [zkey, circuit, input, folder] = process.argv.slice(2);
  const located = folder && {
    locateWasm: (file) => `${folder}/wasm/${file}`,
    workerUrl: `${folder}/worker.js`,
  };
  try {
    const prover = await createProver(zkey, { circuit, threads: 2, ...located });
    console.log(JSON.stringify({ ...(await prover.fullProve(JSON.parse(input))), ...prover.info }));
  } catch ({ code, message }) {
    console.log(JSON.stringify({ code, message }));
  }
};
