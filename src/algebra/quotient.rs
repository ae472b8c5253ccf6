//! The classes of lists that differ by an element of a subgroup, numbered from 0.

use super::subgroup::{Generator, Subgroup, add_multiple};
use crate::budget::{Meter, Stop};

/// A class is written as its one member that is below the stride at every pivot. Columns of stride
/// 1 are then always zero, and are left out.
pub(crate) struct Quotient {
    /// For each column, the class of a 1 there.
    units: Vec<Vec<u64>>,
    moduli: Vec<u64>,
    /// How many values each column that is kept takes.
    radices: Vec<u64>,
    /// The generators whose pivots are kept. They act like carries.
    carries: Vec<Generator>,
}

impl Quotient {
    /// The number of classes, roughly.
    pub fn size_of(group: &Subgroup) -> f64 {
        radices(group).into_iter().map(|radix| radix as f64).product()
    }

    pub fn new(group: &Subgroup, meter: &mut Meter) -> Result<Self, Stop> {
        let radices = radices(group);
        let mut group = group.clone();
        group.clear_above_pivots(meter)?;
        let kept: Vec<usize> = (0..radices.len()).filter(|&column| radices[column] > 1).collect();
        let project = |values: &[u64]| kept.iter().map(|&column| values[column]).collect::<Vec<_>>();
        let carries = group.generators.iter().filter_map(|generator| {
            let column = kept.binary_search(&generator.column).ok()?;
            Some(Generator { values: project(&generator.values), column, ..*generator })
        });
        let unit = |column: usize| {
            let mut values = vec![0; radices.len()];
            values[column] = 1;
            group.generators.iter().for_each(|generator| generator.reduce(&mut values, &group.moduli));
            meter.tick(values.len()).map(|()| project(&values))
        };
        let units = (0..radices.len()).map(unit).collect::<Result<_, _>>()?;
        Ok(Quotient { units, moduli: project(&group.moduli), radices: project(&radices), carries: carries.collect() })
    }

    /// Adds `times` the unit of `column` to a class.
    #[inline]
    pub fn add(&self, class: &mut [u64], column: usize, times: u64) {
        add_multiple(class, &self.units[column], times, &self.moduli);
        for carry in &self.carries {
            if class[carry.column] >= carry.stride {
                carry.reduce(class, &self.moduli);
            }
        }
    }

    #[inline]
    pub fn number(&self, class: &[u64]) -> usize {
        class.iter().zip(&self.radices).rev().fold(0, |number, (digit, radix)| number * radix + digit) as usize
    }

    pub fn class(&self, number: usize) -> Vec<u64> {
        let mut rest = number as u64;
        let mut digits = Vec::with_capacity(self.radices.len());
        for radix in &self.radices {
            digits.push(rest % radix);
            rest /= radix;
        }
        digits
    }
}

fn radices(group: &Subgroup) -> Vec<u64> {
    let mut radices = group.moduli.clone();
    group.generators.iter().for_each(|generator| radices[generator.column] = generator.stride);
    radices
}
