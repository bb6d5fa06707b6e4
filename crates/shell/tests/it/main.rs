//! Tests of the public API. No line in here is ever executed: many are destructive.

mod classify;
mod files;
mod guard;
mod properties;
mod rewrite;
mod rules;
mod syntax;
