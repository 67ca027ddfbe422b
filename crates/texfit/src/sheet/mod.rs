//! Sprite sheets: cutting files into sprites, and packing those on pages.

mod amend;
mod animation;
mod bundle_queue;
mod cut;
mod fit_tree;
mod pack;
mod page;
mod skyline;

pub(crate) use amend::{Aim, EarlierPage, Home, amend};
pub(crate) use animation::{bundles, distinct, numbered_animations};
pub(crate) use cut::opaque_bounds;
pub use cut::{Cut, CutOptions, Sprite};
pub use pack::{Item, Limits, Page, Place, pack};
pub use page::Spacing;
pub(crate) use page::{Frame, Sheet, Turn, framed, lay_out, turned};
