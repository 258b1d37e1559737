//! Has the crate built again when a script or a course that it embeds has changed.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=courses");
}
