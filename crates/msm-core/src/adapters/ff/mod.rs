//! Libraries on the traits of `ff` and `group`. Those come in several versions, so the shared files find theirs in
//! `super`, with `Affine` for the trait of affine points, and `write` and `read` for points that are `Encoded`.

/// The calls of an adapter for these points, each with its group in the seam.
macro_rules! adapter {
    ($($point:ty => $group:ident,)*) => {
        #[path = "columns.rs"]
        mod columns;
        #[path = "msm.rs"]
        mod msm;
        #[path = "ntt.rs"]
        mod ntt;
        #[path = "scalars.rs"]
        mod scalars;

        pub use super::formula::Step;
        pub use columns::evaluate;
        pub use msm::{PreparedBases, msm, scale};
        pub use ntt::{inverse_ntt, inverse_ntt_with_root, ntt, ntt_with_root};

        /// A question to put to each type of point. Generic code finds out with it which one it was given.
        trait Search: Sized {
            fn test<P: Affine + Encoded, G: crate::seam::Group>() -> Option<Self>;

            #[inline(always)]
            fn search() -> Option<Self> {
                None$(.or_else(Self::test::<$point, crate::seam::$group>))*
            }
        }
    };
}

mod formula;
#[cfg(feature = "halo2curves")]
pub mod halo2curves;
#[cfg(feature = "midnight")]
pub mod midnight;
#[cfg(feature = "pasta-curves")]
pub mod pasta_curves;
mod scale;
#[cfg(feature = "zkcrypto")]
pub mod zkcrypto;
