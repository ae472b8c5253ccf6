//! One file per kind of export. The library makes the Graphviz ones.

pub mod dial;
pub mod html;
pub mod lp;
pub mod svg;
