//! Picks the curve of this build, from `MSM_CURVE`.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=MSM_CURVE");
    let module = env::var("MSM_CURVE").unwrap_or_else(|_| "bls12-377".into()).replace('-', "_");
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&out).join("curve.rs"), format!("use msm_core::curves::{module}::Spec;\n"))
}
