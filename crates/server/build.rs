fn main() {
    // The embedding macro watches the files that it knows of, but not for new ones.
    println!("cargo:rerun-if-changed=web");
}
