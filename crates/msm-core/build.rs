//! Generates the vector kernels for the base field of every file in `src/curves`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use msm_kernels::{Backend, KernelSet, declarations, static_library};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/curves");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_wasm = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32";
    // Slowest first: the last one enabled is the one that runs.
    let backends = [("SIMD", Backend::Simd), ("FMA", Backend::Fma)].map(|(feature, backend)| {
        (is_wasm && env::var(format!("CARGO_FEATURE_{feature}")).is_ok()).then_some(backend)
    });

    let mut paths =
        fs::read_dir("src/curves")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    let mut sets = Vec::new();
    for path in paths {
        let source = fs::read_to_string(&path)?;
        let Some((curve, modulus)) = quoted(&source, "curve:").zip(quoted(&source, "base:")) else {
            continue;
        };
        let (mut rust, mut lanes) = (String::new(), "crate::field::Portable<Base>".to_owned());
        for backend in backends.into_iter().flatten() {
            let set = KernelSet::generate(&curve.replace('-', "_"), modulus, backend)
                .map_err(|error| format!("{curve}, {backend:?}: {error}"))?;
            rust += &format!("crate::field::vector::{}", declarations(&set));
            lanes = format!("crate::field::vector::Vector<{backend:?}Kernels>");
            sets.push(set);
        }
        fs::write(out.join(format!("{curve}.rs")), format!("{rust}type BaseLanes = {lanes};\n"))?;
    }
    if !sets.is_empty() {
        fs::write(out.join("libmsm_kernels.a"), static_library(&sets))?;
        println!("cargo::rustc-link-search=native={}", out.display());
        println!("cargo::rustc-link-lib=static=msm_kernels");
    }
    Ok(())
}

/// The string literal on the line that starts with `key`.
fn quoted<'a>(source: &'a str, key: &str) -> Option<&'a str> {
    source.lines().find_map(|line| line.trim_start().strip_prefix(key))?.split('"').nth(1)
}
