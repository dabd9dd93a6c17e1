//! Tests of the type-ahead, on lexicons of invented names.

mod fixture;
mod model;
mod places;
mod typing;
