use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    grow_heaps_in_large_steps();
    forge::cli::main()
}

/// glibc grows a thread's heap a page at a time, and each step holds up the other threads.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "std has no way to tune the allocator")]
fn grow_heaps_in_large_steps() {
    // SAFETY: it takes two numbers, and no other thread has started.
    unsafe { libc::mallopt(libc::M_TOP_PAD, 16 << 20) };
}

/// Answers a hook before Rust's runtime is set up. To report stack overflows, that reads and parses
/// the process's memory map, which is a tenth of the whole call. Without it an overflow still kills
/// the hook, and so stops the tool.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc gives std its arguments first, and the hook needs no more")]
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn answer_hook() {
        forge::cli::exit_if_hook();
    }
    answer_hook
};
