//! The shared checks, on arkworks 0.4.

use msm_core::arkworks_04 as adapter;

#[path = "../src/mod.rs"]
mod shared;
#[path = "../src/before_06.rs"]
mod version;
