//! Picks the curve of this build, from `MSM_CURVE`, and gives it a prover if snarkjs has that curve.

use std::error::Error;
use std::{env, fs, path::Path};

const MANIFEST: &str = "../msm-core/manifest.json";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=MSM_CURVE");
    println!("cargo::rerun-if-changed={MANIFEST}");
    let curve = env::var("MSM_CURVE").unwrap_or_else(|_| "bls12-377".into());
    let manifest: serde_json::Value = serde_json::from_str(&fs::read_to_string(MANIFEST)?)?;
    let has_prover = manifest["curves"][&curve]["snarkjsName"].is_string();
    let module = curve.replace('-', "_");
    // All curves share their JavaScript glue, and so their exports. Without a prover its own refuse at once,
    // and need a curve only to be type-checked.
    let of_prover = if has_prover { &module } else { "bn254" };
    let source = format!(
        "use msm_core::curves::{{{module}::Spec, {of_prover}::Spec as ProverSpec}};\n\
         const HAS_PROVER: bool = {has_prover};\n"
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("curve.rs"), source)?)
}
