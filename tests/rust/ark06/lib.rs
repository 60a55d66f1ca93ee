//! The shared checks, on arkworks 0.6.

use msm_core::arkworks_06 as adapter;

#[path = "../src/mod.rs"]
mod shared;
#[path = "../src/since_06.rs"]
mod version;
