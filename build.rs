//! What the binary embeds, and how it is linked.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=courses");
    // At a fixed address, the loader need not patch 25,000 pointers each time the program starts.
    let setting = |name| std::env::var(name).unwrap_or_default();
    if setting("TARGET").ends_with("-linux-gnu")
        && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
