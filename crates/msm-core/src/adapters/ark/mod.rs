//! The files of this folder are compiled once for each version of arkworks, whose crates they find in `super`.

macro_rules! adapter {
    ($groth16:literal, $constraints:literal, $ec:ident, $ff:ident, $ark_groth16:ident, $relations:ident) => {
        #[cfg(feature = $groth16)]
        use {::$ark_groth16 as ark_groth16, ::$relations as ark_relations};
        use {::$ec as ark_ec, ::$ff as ark_ff};

        mod bytes;
        #[cfg(feature = $groth16)]
        #[path = $constraints]
        mod constraints;
        #[cfg(feature = $groth16)]
        pub mod groth16;
        mod msm;
        mod ntt;
        #[cfg(feature = $groth16)]
        mod qap;

        pub use msm::{PreparedBases, msm, msm_bigint};
        pub use ntt::{inverse_ntt, ntt};
    };
}

/// MSM, NTT and Groth16 on the types of arkworks 0.4.
#[cfg(feature = "arkworks-04")]
#[path = "."]
pub mod arkworks_04 {
    adapter!("groth16-04", "r1cs.rs", ark_ec_04, ark_ff_04, ark_groth16_04, ark_relations_04);
}

/// MSM, NTT and Groth16 on the types of arkworks 0.5.
#[cfg(feature = "arkworks-05")]
#[path = "."]
pub mod arkworks_05 {
    adapter!("groth16-05", "r1cs.rs", ark_ec_05, ark_ff_05, ark_groth16_05, ark_relations_05);
}

/// MSM, NTT and Groth16 on the types of arkworks 0.6.
#[cfg(feature = "arkworks-06")]
#[path = "."]
pub mod arkworks_06 {
    adapter!("groth16-06", "gr1cs.rs", ark_ec, ark_ff, ark_groth16, ark_relations);
}
