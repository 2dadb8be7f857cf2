//! A release build embeds the catalogue, so it is rebuilt when a file is added. A debug build reads it from the disk.

fn main() {
    let is_release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    println!("cargo::rerun-if-changed={}", if is_release { "catalogue" } else { "build.rs" });
}
