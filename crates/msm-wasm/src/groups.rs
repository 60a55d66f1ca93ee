//! Chooses between the curve's groups at run time.

use msm_core::bases::{Bases, Loader};
use msm_core::codec::{Format, formats_of};
use msm_core::curve::{Curve, Group};

use crate::failure::{Failure, unknown};
use crate::{Spec, objects};

pub type G1 = <Spec as Curve>::G1;
pub type G2 = <Spec as Curve>::G2;

/// Evaluates `$body` with the type `$g` standing for group 0 or 1.
macro_rules! with_group {
    ($group:expr, $g:ident => $body:expr) => {
        if $group == 0 {
            type $g = $crate::groups::G1;
            $body
        } else {
            type $g = $crate::groups::G2;
            $body
        }
    };
}
pub(crate) use with_group;

/// The group of the bases `id`, finished or not.
pub fn group_of(id: u32) -> u8 {
    u8::from(objects::is::<Bases<G2>>(id) || objects::is::<Loader<G2>>(id))
}

pub fn format<G: Group<Curve = Spec>>(name: &str) -> Result<&'static Format, Failure> {
    formats_of::<G>()
        .chain([&Format::TABLE, &Format::PACKED])
        .find(|format| format.name == name)
        .ok_or_else(|| unknown(name))
}
