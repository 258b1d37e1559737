//! The `cardsh` program.

use cardsh::program::Counting;
use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Counting<MiMalloc> = Counting(MiMalloc);

fn main() {
    // By default mimalloc takes a gigabyte of address space at once, which may be all there is.
    const ARENA_KILOBYTES: std::ffi::c_long = 128 << 10;
    mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, ARENA_KILOBYTES);
    // The system is about to take all memory back, faster than mimalloc would return it.
    cardsh::program::main(|| mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1));
}
