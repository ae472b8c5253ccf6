//! The build script. Cargo can't see that the catalogue embeds a whole folder.

fn main() {
    println!("cargo::rerun-if-changed=puzzles");
}
