//! Linear algebra modulo 2 on vectors that fit one word.

/// The dot product.
#[inline(always)]
pub(crate) fn parity(a: u64, b: u64) -> u64 {
    u64::from((a & b).count_ones() % 2)
}

/// The bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        // The remainder changes nothing, but spares the caller's checks of bounds.
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize % 64)?;
        word &= word - 1;
        Some(lowest)
    })
}

/// A basis that grows a vector at a time.
#[derive(Clone, Default)]
pub(crate) struct BitBasis {
    vectors: Vec<u64>,
    /// Combinations of the vectors, each with its coordinates. Each is zero at the lowest bits of
    /// the earlier ones.
    echelon: Vec<(u64, u64)>,
}

impl BitBasis {
    pub fn vectors(&self) -> &[u64] {
        &self.vectors
    }

    pub fn rank(&self) -> usize {
        self.vectors.len()
    }

    /// The coordinates of `vector`: a bit for each vector of the basis. It joins the basis if it is
    /// outside the span.
    pub fn insert(&mut self, vector: u64) -> u64 {
        let mut rest = vector;
        let mut coordinates = 0;
        for &(row, row_coordinates) in &self.echelon {
            let mask = (rest >> row.trailing_zeros() & 1).wrapping_neg();
            rest ^= row & mask;
            coordinates ^= row_coordinates & mask;
        }
        if rest == 0 {
            return coordinates;
        }
        let own = 1 << self.rank();
        self.vectors.push(vector);
        self.echelon.push((rest, coordinates | own));
        own
    }

    /// By how much the rank would grow if `other`'s vectors joined.
    pub fn gain_from(&self, other: &BitBasis) -> usize {
        let mut joint = self.clone();
        for &vector in &other.vectors {
            joint.insert(vector);
        }
        joint.rank() - self.rank()
    }
}
