//! The `cardsh` program.

use std::alloc::{GlobalAlloc, Layout};
use std::process::ExitCode;

use cardsh::program::count_allocation;
use mimalloc::MiMalloc;

/// Counts the bytes that are held, which is what the memory limit goes by.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to mimalloc unchanged, and counting neither allocates nor unwinds.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation(layout.size().cast_signed());
        unsafe { MiMalloc.alloc(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count_allocation(-layout.size().cast_signed());
        unsafe { MiMalloc.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count_allocation(new_size.cast_signed() - layout.size().cast_signed());
        unsafe { MiMalloc.realloc(block, layout, new_size) }
    }
}

fn main() -> ExitCode {
    // By default mimalloc takes a gigabyte of address space at once, which may be all there is.
    const ARENA_KILOBYTES: std::ffi::c_long = 128 << 10;
    mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, ARENA_KILOBYTES);
    let status = cardsh::program::main();
    // The system is about to take all memory back, faster than mimalloc would return it.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    status
}
