//! The commands other than `build`, from file to file. Each lists its inputs, runs a technique on them, and
//! commits an [`OutputSet`](crate::output::OutputSet).

pub mod convert;
pub mod pack;
pub mod recolour;
pub mod stitch;
pub mod team;
pub mod tilemap;
