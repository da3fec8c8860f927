#![expect(clippy::disallowed_methods, reason = "cargo speaks through the environment")]

use std::env;

const LAYOUT: &str = "src/layout.ld";

fn main() {
    // `include_dir!` does not notice a new or renamed ruleset by itself.
    println!("cargo::rerun-if-changed=rulesets");
    println!("cargo::rerun-if-changed={LAYOUT}");

    // Spread over the binary, the code of a hook or a small lint takes longer to page in than to run.
    // Only the usual linkers of Linux are sure to read the script.
    let var = |name| env::var(name).unwrap_or_default();
    let flags = var("CARGO_ENCODED_RUSTFLAGS");
    let is_usual = var("RUSTC_LINKER").is_empty() && !flags.contains("link");
    if var("TARGET").ends_with("linux-gnu") && var("OPT_LEVEL") != "0" && is_usual {
        println!("cargo::rustc-link-arg-bins=-T{}/{LAYOUT}", var("CARGO_MANIFEST_DIR"));
    }
}
