//! The shared checks, on arkworks 0.5.

use msm_core::arkworks_05 as adapter;

#[path = "../src/mod.rs"]
mod shared;
#[path = "../src/before_06.rs"]
mod version;
