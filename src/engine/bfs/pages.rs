//! Zeroed memory for large tables, in huge pages where the system has them.
//!
//! A table is read at random. With small pages, most of the time goes into translating addresses.

use memmap2::MmapMut;

use crate::budget::Stop;

const HUGE_PAGE: usize = 2 << 20;

pub(super) enum Pages {
    Few(Vec<u32>),
    Many(MmapMut),
}

impl Pages {
    pub fn new(bytes: usize) -> Result<Self, Stop> {
        if bytes < HUGE_PAGE {
            return Ok(Pages::Few(vec![0; bytes.div_ceil(4)]));
        }
        let pages = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)).or(Err(Stop::Memory))?;
        // Only advice: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Pages::Many(pages))
    }

    #[inline(always)]
    pub fn cells<T: bytemuck::Pod>(&self) -> &[T] {
        match self {
            Pages::Few(words) => bytemuck::cast_slice(words),
            Pages::Many(bytes) => bytemuck::cast_slice(bytes),
        }
    }

    #[inline(always)]
    pub fn cells_mut<T: bytemuck::Pod>(&mut self) -> &mut [T] {
        match self {
            Pages::Few(words) => bytemuck::cast_slice_mut(words),
            Pages::Many(bytes) => bytemuck::cast_slice_mut(bytes),
        }
    }
}
