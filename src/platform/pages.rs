//! Zeroed memory for large tables, in huge pages where the system has them.
//!
//! A table is read at random. With small pages, most of the time goes into translating addresses.

#[cfg(not(target_family = "wasm"))]
const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory, a whole number of 64-bit words long and aligned for them.
pub(crate) enum Pages {
    Heap(Vec<u64>),
    #[cfg(not(target_family = "wasm"))]
    Mapped(memmap2::MmapMut),
}

impl Default for Pages {
    fn default() -> Self {
        Pages::Heap(Vec::new())
    }
}

impl Pages {
    /// At least `bytes` of it. `None` if the system refuses, which must not abort the program.
    pub fn new(bytes: usize) -> Option<Self> {
        #[cfg(not(target_family = "wasm"))]
        if bytes >= HUGE_PAGE {
            let length = bytes.checked_next_multiple_of(HUGE_PAGE)?;
            let pages = memmap2::MmapMut::map_anon(length).ok()?;
            // Only advice: small pages work too.
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            return Some(Pages::Mapped(pages));
        }
        let words = bytemuck::allocation::try_zeroed_vec(bytes.div_ceil(8)).ok()?;
        Some(Pages::Heap(words))
    }

    #[inline(always)]
    pub fn cells<T: bytemuck::Pod>(&self) -> &[T] {
        match self {
            Pages::Heap(words) => bytemuck::cast_slice(words),
            #[cfg(not(target_family = "wasm"))]
            Pages::Mapped(bytes) => bytemuck::cast_slice(bytes),
        }
    }

    #[inline(always)]
    pub fn cells_mut<T: bytemuck::Pod>(&mut self) -> &mut [T] {
        match self {
            Pages::Heap(words) => bytemuck::cast_slice_mut(words),
            #[cfg(not(target_family = "wasm"))]
            Pages::Mapped(bytes) => bytemuck::cast_slice_mut(bytes),
        }
    }
}
