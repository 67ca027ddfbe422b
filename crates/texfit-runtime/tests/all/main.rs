//! texfit-runtime as a game calls it.

mod atlas;
mod batches;
mod containers;
mod recycling;
mod support;
