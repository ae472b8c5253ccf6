//! Elimination without fill: light chasing, for any sparse system.
//!
//! An equation with one unresolved unknown resolves it. When there is no such equation, a few
//! unknowns are declared symbols. In the end every unknown is a combination of symbols, and the
//! equations left over form a dense system in the symbols alone. On a board the symbols come to
//! about one row of cells, found from the structure and not from any geometry.

use super::matrix::Matrix;
use super::row::Cell;
use super::system::{Pivot, System};
use crate::budget::{Budget, Stop};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Unresolved,
    Symbol(u32),
    Pivot(u32),
}

pub(super) struct Chase {
    /// Each depends only on symbols and earlier pivots.
    pub pivots: Vec<Pivot>,
    pub symbols: Vec<u32>,
    /// Equations that are not pivots, and not empty.
    pub leftovers: Vec<u32>,
    roles: Vec<Role>,
}

/// Equations by how many unresolved unknowns they have. Entries may be stale.
struct Agenda {
    stacks: [Vec<u32>; Agenda::LAST + 1],
    unresolved: Vec<u32>,
}

impl Agenda {
    /// This stack takes every count from here up, and equations that are put off.
    const LAST: usize = 32;

    /// The equation nearest to being solved; the latest among equals, to keep the front together.
    fn pop(&mut self) -> Option<(usize, usize)> {
        self.stacks.iter_mut().enumerate().find_map(|(rank, stack)| Some((rank, stack.pop()? as usize)))
    }

    fn note_resolved(&mut self, equations: &[u32]) {
        for &equation in equations {
            let count = &mut self.unresolved[equation as usize];
            *count -= 1;
            if (1..Self::LAST as u32).contains(count) {
                self.stacks[*count as usize].push(equation);
            }
        }
    }
}

impl Chase {
    /// Plans the chase over `equations`.
    pub fn new(system: &System, equations: &[u32], budget: &Budget) -> Result<Self, Stop> {
        let roles = vec![Role::Unresolved; system.orders.len()];
        let mut chase = Chase { pivots: Vec::new(), symbols: Vec::new(), leftovers: Vec::new(), roles };
        let terms: usize = equations.iter().map(|&equation| system.terms(equation as usize).len()).sum();
        let is_dense = terms > 64 * equations.len() && terms > equations.len() * system.orders.len() / 4;
        if is_dense {
            for term in equations.iter().flat_map(|&equation| system.terms(equation as usize)) {
                if chase.roles[term.unknown as usize] == Role::Unresolved {
                    chase.declare_symbol(term.unknown);
                }
            }
        } else {
            chase.resolve_all(system, equations, budget)?;
        }
        let mut is_pivot = vec![false; system.moduli.len()];
        chase.pivots.iter().for_each(|pivot| is_pivot[pivot.equation as usize] = true);
        chase.leftovers = equations.iter().copied().filter(|&equation| !is_pivot[equation as usize]).collect();
        Ok(chase)
    }

    fn declare_symbol(&mut self, unknown: u32) {
        self.roles[unknown as usize] = Role::Symbol(self.symbols.len() as u32);
        self.symbols.push(unknown);
    }

    fn resolve_all(&mut self, system: &System, equations: &[u32], budget: &Budget) -> Result<(), Stop> {
        let _memory = budget.reserve(8 * system.term_count())?;
        let (starts, mentions) = equations_by_unknown(system, equations);
        let mut agenda =
            Agenda { stacks: std::array::from_fn(|_| Vec::new()), unresolved: vec![0; system.moduli.len()] };
        for &equation in equations.iter().rev() {
            let count = system.terms(equation as usize).len();
            agenda.unresolved[equation as usize] = count as u32;
            agenda.stacks[count.min(Agenda::LAST)].push(equation);
        }
        let mut meter = budget.meter();
        while let Some((rank, equation)) = agenda.pop() {
            let count = agenda.unresolved[equation];
            if count == 0 {
                continue;
            }
            let terms = system.terms(equation);
            meter.tick(terms.len())?;
            let mut open = terms.iter().filter(|term| self.roles[term.unknown as usize] == Role::Unresolved);
            // An unknown that can't be this equation's pivot is the first to become a symbol.
            let awkward = open.clone().find(|&&term| system.pivot(equation, term).is_none());
            let Some(&term) = awkward.or_else(|| open.next()) else { continue };
            match system.pivot(equation, term).filter(|_| count == 1) {
                Some(pivot) => {
                    self.roles[term.unknown as usize] = Role::Pivot(self.pivots.len() as u32);
                    self.pivots.push(pivot);
                }
                None if count == 1 && rank < Agenda::LAST => {
                    // Another equation may yet resolve it for free.
                    agenda.stacks[Agenda::LAST].push(equation as u32);
                    continue;
                }
                None => self.declare_symbol(term.unknown),
            }
            if count as usize > Agenda::LAST {
                agenda.stacks[Agenda::LAST].push(equation as u32);
            }
            let unknown = term.unknown as usize;
            agenda.note_resolved(&mentions[starts[unknown] as usize..starts[unknown + 1] as usize]);
        }
        Ok(())
    }

    /// Whether any of the chased equations mentions `unknown`.
    pub fn resolves(&self, unknown: usize) -> bool {
        self.roles[unknown] != Role::Unresolved
    }

    /// The leftover equations in terms of the symbols.
    ///
    /// Every pivot's combination of symbols is needed on the way. They are worked out for a strip
    /// of symbols at a time, so that memory stays linear in the size of the system.
    pub fn dense_rest<C: Cell>(&self, system: &System, budget: &Budget) -> Result<Matrix<C>, Stop> {
        let ring = system.ring;
        let mut rest = Matrix::<C>::zeros(self.leftovers.len(), self.symbols.len(), budget)?;
        if self.leftovers.is_empty() {
            return Ok(rest);
        }
        let vectors = ((1 << 20) / self.pivots.len().max(1)).max(4);
        let width = (vectors * C::PER_VECTOR).min(rest.width);
        let mut strip = Matrix::<C>::zeros(self.pivots.len(), width * C::ENTRIES, budget)?;
        let mut meter = budget.meter();
        for first_cell in (0..rest.width).step_by(width) {
            let first_symbol = first_cell * C::ENTRIES;
            // Adds `factor` times the equation's terms, leaving out pivots that are not `known`.
            let mut expand = |row: &mut [C], equation: u32, factor: u32, known: &[C]| {
                let terms = system.terms(equation as usize);
                for term in terms {
                    let factor = if factor == 1 { term.coefficient } else { ring.mul(factor, term.coefficient) };
                    match self.roles[term.unknown as usize] {
                        Role::Pivot(index) => {
                            let from = index as usize * width;
                            if let Some(combination) = known.get(from..from + row.len()) {
                                C::add_multiple(ring, row, combination, factor);
                            }
                        }
                        Role::Symbol(index) => {
                            let column = (index as usize).wrapping_sub(first_symbol);
                            if column < row.len() * C::ENTRIES {
                                let sum = C::get(row, column) + factor;
                                C::set(row, column, sum.min(sum.wrapping_sub(ring.modulus)));
                            }
                        }
                        Role::Unresolved => {}
                    }
                }
                meter.tick(terms.len() * (1 + width / 256))
            };
            for (index, pivot) in self.pivots.iter().enumerate() {
                let (known, later) = strip.cells.split_at_mut(index * width);
                later[..width].fill(C::default());
                expand(&mut later[..width], pivot.equation, ring.neg(pivot.inverse), known)?;
            }
            let cells = first_cell..(first_cell + width).min(rest.width);
            for (row, &equation) in self.leftovers.iter().enumerate() {
                let scale = system.scale(equation as usize);
                expand(&mut rest.row_mut(row)[cells.clone()], equation, scale, &strip.cells)?;
            }
        }
        Ok(rest)
    }
}

/// The equations that mention unknown `u` are `mentions[starts[u]..starts[u + 1]]`.
fn equations_by_unknown(system: &System, equations: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; system.orders.len() + 1];
    for term in equations.iter().flat_map(|&equation| system.terms(equation as usize)) {
        starts[term.unknown as usize] += 1;
    }
    for unknown in 1..starts.len() {
        starts[unknown] += starts[unknown - 1];
    }
    let mut mentions = vec![0; starts[system.orders.len()] as usize];
    for &equation in equations {
        for term in system.terms(equation as usize) {
            starts[term.unknown as usize] -= 1;
            mentions[starts[term.unknown as usize] as usize] = equation;
        }
    }
    (starts, mentions)
}
