//! Writes the fields of every curve in `manifest.json`, and generates their vector kernels.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use msm_kernels::{Backend, KernelSet, declarations, static_library};
use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    println!("cargo::rerun-if-changed=manifest.json");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_wasm = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32";
    // Slowest first: the last one enabled is the one that runs.
    let backends: Vec<_> = [("SIMD", Backend::Simd), ("FMA", Backend::Fma)]
        .into_iter()
        .filter(|(feature, _)| is_wasm && env::var(format!("CARGO_FEATURE_{feature}")).is_ok())
        .map(|(_, backend)| backend)
        .collect();

    let manifest: Value = serde_json::from_str(&fs::read_to_string("manifest.json")?)?;
    let mut sets = Vec::new();
    for (curve, entry) in manifest["curves"].as_object().ok_or("the manifest has no curves")? {
        let generator = &entry["scalarGenerator"];
        let mut rust = format!("pub const SCALAR_GENERATOR: u32 = {generator};\n");
        for field in ["Base", "Scalar"] {
            let modulus =
                entry[field.to_lowercase()].as_str().ok_or(format!("{curve} has no {field} field"))?;
            rust += &declare_field(curve, field, modulus, &backends, &mut sets)?;
        }
        fs::write(out.join(format!("{curve}.rs")), rust)?;
    }
    if !sets.is_empty() {
        fs::write(out.join("libmsm_kernels.a"), static_library(&sets))?;
        println!("cargo::rustc-link-search=native={}", out.display());
        println!("cargo::rustc-link-lib=static=msm_kernels");
    }
    Ok(())
}

/// The Rust source of one field. Its kernels go to `sets`.
fn declare_field(
    curve: &str,
    field: &str,
    modulus: &str,
    backends: &[Backend],
    sets: &mut Vec<KernelSet>,
) -> Outcome<String> {
    let (mut rust, mut lanes) = (String::new(), format!("crate::field::Portable<{field}>"));
    for &backend in backends {
        let set = KernelSet::generate(
            &format!("{curve}_{field}").replace('-', "_").to_lowercase(),
            modulus,
            backend,
        )
        .map_err(|error| format!("{curve}, {field}, {backend:?}: {error}"))?;
        rust += &format!("crate::field::vector::{}", declarations(&set, field));
        lanes = format!("crate::field::vector::Vector<{backend:?}{field}Kernels>");
        sets.push(set);
    }
    let words = (modulus.len() - "0x".len()).div_ceil(8);
    Ok(format!(
        "{rust}prime_field!({field}, {field}Modulus = {modulus:?}, words: {words}, lanes: {lanes});\n"
    ))
}
