//! Chooses one number for each of 2^k places, so that the largest entry of their Walsh spectrum is
//! least.
//!
//! The spectrum of a block of places is `L + R` followed by `L − R`, where `L` and `R` are those of its
//! halves. So bounds on a block's spectrum give bounds on `L`, and once `L` is known, exact bounds on
//! `R`. The search fills the places in order and hands bounds down in that way, as a decoder of polar
//! codes does (successive cancellation), and it backs up where some bounds hold no number.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::budget::{Meter, Stop};

/// The steps of a search's first attempt. Each further attempt gets a quarter more.
const FIRST_STEPS: u64 = 1000;

/// With both ends.
#[derive(Clone, Copy, Default)]
struct Bounds {
    low: i64,
    high: i64,
}

/// Each table has a row for each level, in which the blocks of 2^level places lie side by side.
struct SpectrumSearch<'a, 'm> {
    magnitudes: &'a [Vec<i64>],
    /// Whether a place may take negative numbers.
    is_signed: Vec<bool>,
    /// For each block, the sum of its largest magnitudes. No entry of its spectrum is further from
    /// zero, and all have its parity.
    extents: Vec<Vec<i64>>,
    /// What the spectrum of each block that has been begun must keep to.
    bounds: Vec<Vec<Bounds>>,
    /// The spectrum of each block that has been filled. Level 0 holds the numbers themselves.
    spectra: Vec<Vec<i64>>,
    /// The spectra that the smallest magnitudes have.
    samples: Vec<Vec<i64>>,
    /// Decides which sign is tried first.
    random: Pcg64,
    steps_left: u64,
    meter: &'a mut Meter<'m>,
}

/// The best numbers, and the largest entry of their spectrum. A place takes plus or minus one of its
/// `magnitudes`, which rise and have one parity. Place 0 takes only zero.
pub(super) fn flattest(magnitudes: &[Vec<i64>], meter: &mut Meter) -> Result<(Vec<i64>, i64), Stop> {
    let mut search = SpectrumSearch::new(magnitudes, meter);
    let mut numbers = search.extents[0].clone();
    let mut peak: i64 = numbers.iter().sum();
    // The entries add up to zero, so the largest isn't negative. Bisect between there and the best peak.
    let mut least_peak = peak % 2;
    while least_peak < peak {
        // Every peak has the same parity, so the middle is rounded down to an even distance.
        let ceiling = least_peak + (peak - least_peak) / 4 * 2;
        match search.find_peak_up_to(ceiling)? {
            Some(lower) => {
                numbers.clone_from(&search.spectra[0]);
                peak = lower;
            }
            None => least_peak = ceiling + 2,
        }
    }
    Ok((numbers, peak))
}

impl<'a, 'm> SpectrumSearch<'a, 'm> {
    fn new(magnitudes: &'a [Vec<i64>], meter: &'a mut Meter<'m>) -> Self {
        let size = magnitudes.len();
        let top = size.ilog2() as usize;
        let largest: Vec<i64> = magnitudes.iter().map(|choices| choices.last().copied().unwrap_or(0)).collect();
        let extents = (0..=top).map(|level| largest.chunks(1 << level).map(|block| block.iter().sum()).collect());

        // Turning the signs along a Walsh function only permutes the spectrum, and can set those of any
        // independent places at will. Places with different top bits are independent. One that can't be
        // zero gains most from it.
        let mut is_signed = vec![true; size];
        for bit in 0..top {
            let candidates = (1 << bit..2 << bit).filter(|&place| largest[place] > 0);
            if let Some(place) = candidates.min_by_key(|&place| magnitudes[place][0] == 0) {
                is_signed[place] = false;
            }
        }
        let mut search = SpectrumSearch {
            magnitudes,
            is_signed,
            extents: extents.collect(),
            bounds: vec![vec![Bounds::default(); size]; top + 1],
            spectra: vec![vec![0; size]; top + 1],
            samples: Vec::new(),
            random: Pcg64::seed_from_u64(0),
            steps_left: 0,
            meter,
        };
        for (place, choices) in magnitudes.iter().enumerate() {
            search.put(place, choices[0]);
        }
        search.samples = search.spectra.clone();
        search
    }

    fn top(&self) -> usize {
        self.spectra.len() - 1
    }

    /// Looks for numbers whose spectrum stays at or below `ceiling`, and returns its largest entry.
    fn find_peak_up_to(&mut self, ceiling: i64) -> Result<Option<i64>, Stop> {
        let top = self.top();
        self.bounds[top].fill(Bounds { low: -self.extents[top][0], high: ceiling });
        // Unlucky early signs can hold a search up for long where others would end it at once. So it
        // restarts with other signs, until an attempt comes to its end with steps to spare.
        let mut steps = FIRST_STEPS;
        loop {
            self.steps_left = steps;
            if self.fill_from(0)? {
                return Ok(self.spectra[top].iter().copied().max());
            } else if self.steps_left > 0 {
                return Ok(None);
            }
            steps += steps / 4;
        }
    }

    /// Whether the places from `place` on were filled within the bounds, before the steps ran out.
    fn fill_from(&mut self, place: usize) -> Result<bool, Stop> {
        if place == self.magnitudes.len() {
            return Ok(true);
        } else if self.steps_left == 0 {
            return Ok(false);
        }
        self.steps_left -= 1;
        // The blocks that begin here are one right half, and left halves within it.
        let highest = (place.trailing_zeros() as usize).min(self.top());
        self.meter.tick(1 << highest)?;
        if place > 0 && !self.bound_right_half(highest, place) {
            return Ok(false);
        }
        if !(0..highest).rev().all(|level| self.bound_left_half(level, place)) {
            return Ok(false);
        }

        // Small numbers go first: by Parseval's identity they make for a small spectrum.
        let Bounds { low, high } = self.bounds[0][place];
        let magnitudes = &self.magnitudes[place];
        let first = magnitudes.partition_point(|&magnitude| magnitude < low.max(-high));
        for &magnitude in magnitudes[first..].iter().take_while(|&&magnitude| magnitude <= high.max(-low)) {
            let sign_count = if magnitude > 0 && self.is_signed[place] { 2 } else { 1 };
            let first_choice = if sign_count == 2 && self.random.random() { -magnitude } else { magnitude };
            for &number in &[first_choice, -first_choice][..sign_count] {
                if (low..=high).contains(&number) {
                    self.put(place, number);
                    if self.fill_from(place + 1)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Bounds the block of `level` that begins at `start`. Returns whether they leave any room.
    fn bound_left_half(&mut self, level: usize, start: usize) -> bool {
        let size = 1 << level;
        let own_extent = self.extents[level][start >> level];
        let right_extent = self.extents[level][(start >> level) + 1];
        for entry in start..start + size {
            let sum = self.bounds[level + 1][entry];
            let difference = self.bounds[level + 1][entry + size];
            // `L` is the mean of `L + R` and `L − R`, and no further from either than `R` can reach.
            let low = ((sum.low + difference.low + 1) >> 1).max(sum.low.max(difference.low) - right_extent);
            let high = ((sum.high + difference.high) >> 1).min(sum.high.min(difference.high) + right_extent);
            let Some(bounds) = Bounds::within(low, high, own_extent) else { return false };
            self.bounds[level][entry] = bounds;
        }
        self.narrow_by_residues(level, start)
    }

    /// The same for a block whose left neighbour is filled.
    fn bound_right_half(&mut self, level: usize, start: usize) -> bool {
        let size = 1 << level;
        let extent = self.extents[level][start >> level];
        for entry in start..start + size {
            let left = self.spectra[level][entry - size];
            let sum = self.bounds[level + 1][entry - size];
            let difference = self.bounds[level + 1][entry];
            let low = (sum.low - left).max(left - difference.high);
            let high = (sum.high - left).min(left - difference.low);
            let Some(bounds) = Bounds::within(low, high, extent) else { return false };
            self.bounds[level][entry] = bounds;
        }
        self.narrow_by_residues(level, start)
    }

    /// Adding 2 to one number moves every entry of its block's spectrum by 2, up or down. So modulo 4,
    /// all entries are those of the sample, or else all are 2 more. Returns whether either is possible.
    fn narrow_by_residues(&mut self, level: usize, start: usize) -> bool {
        let entries = start..start + (1 << level);
        let samples = &self.samples[level][entries.clone()];
        let bounds = &mut self.bounds[level][entries];
        let is_possible = |shift: i64| {
            bounds.iter().zip(samples).all(|(bounds, sample)| !bounds.congruent_to(sample + shift, 4).is_empty())
        };
        let shift = match (is_possible(0), is_possible(2)) {
            (false, false) => return false,
            (true, true) => return true,
            (true, false) => 0,
            (false, true) => 2,
        };
        for (bounds, sample) in bounds.iter_mut().zip(samples) {
            *bounds = bounds.congruent_to(sample + shift, 4);
        }
        true
    }

    /// Fills a place, and works out the spectra of the blocks that end with it.
    fn put(&mut self, place: usize, number: i64) {
        self.spectra[0][place] = number;
        for level in 0..place.trailing_ones() as usize {
            let size = 1 << level;
            let start = place + 1 - 2 * size;
            for entry in start..start + size {
                let left = self.spectra[level][entry];
                let right = self.spectra[level][entry + size];
                self.spectra[level + 1][entry] = left + right;
                self.spectra[level + 1][entry + size] = left - right;
            }
        }
    }
}

impl Bounds {
    /// Narrowed to the numbers that a block of this extent can have in its spectrum, if there are any.
    fn within(low: i64, high: i64, extent: i64) -> Option<Self> {
        let bounds = Bounds { low: low.max(-extent), high: high.min(extent) }.congruent_to(extent, 2);
        (!bounds.is_empty()).then_some(bounds)
    }

    /// With both ends moved inwards, to numbers that have the residue of `number`.
    #[inline]
    fn congruent_to(self, number: i64, modulus: i64) -> Self {
        let low = self.low + (number - self.low).rem_euclid(modulus);
        let high = self.high - (self.high - number).rem_euclid(modulus);
        Bounds { low, high }
    }

    fn is_empty(self) -> bool {
        self.low > self.high
    }
}
