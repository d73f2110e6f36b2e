//! Cargo sees a change to an embedded lesson by itself, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=../../static/lessons");
}
