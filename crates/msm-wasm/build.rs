//! Picks the curve of this build, from `MSM_CURVE`. It gets a pairing if it has G2, and a prover if snarkjs has it.

use std::error::Error;
use std::{env, fs, path::Path};

const MANIFEST: &str = "../msm-core/manifest.json";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=MSM_CURVE");
    println!("cargo::rerun-if-changed={MANIFEST}");
    let curve = env::var("MSM_CURVE").unwrap_or_else(|_| "bn254".into());
    let manifest: serde_json::Value = serde_json::from_str(&fs::read_to_string(MANIFEST)?)?;
    let entry = &manifest["curves"][&curve];
    for (name, is_set) in
        [("has_pairing", entry["groups"][1].is_string()), ("has_prover", entry["snarkjsName"].is_string())]
    {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_set {
            println!("cargo::rustc-cfg={name}");
        }
    }
    let source = format!("use msm_core::curves::{}::{{SCALAR_GENERATOR, Spec}};\n", curve.replace('-', "_"));
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("curve.rs"), source)?)
}
