//! Mirrors, greediness and unsolvable levels on small random boards, against a naive game.

use std::collections::{BTreeMap, BTreeSet};

use clocksolve::{Level, LevelRequest, Limits, PuzzleFile};
use rand::RngExt;

use crate::oracle::{Random, all_lists, seeded};
use crate::support::parse;

type Cells = Vec<u32>;

fn cells(level: &Level) -> Cells {
    level.start().positions().to_vec()
}

#[derive(Debug)]
struct Board {
    rows: usize,
    columns: usize,
    modulus: u32,
    /// The steps around a pressed cell.
    stencil: [[u32; 3]; 3],
    goes_both_ways: bool,
    /// Whether a cell can be pressed only while it shows 1.
    is_lit_only: bool,
    target: Vec<Option<u32>>,
}

impl Board {
    fn random(random: &mut Random) -> Self {
        let shapes = [(1, 4, 3), (2, 2, 3), (2, 2, 4), (2, 3, 2), (3, 3, 2), (1, 5, 2)];
        let (rows, columns, modulus) = shapes[random.random_range(0..shapes.len())];
        let [corner, side, end] = [(); 3].map(|()| random.random_range(0..2));
        let end = if random.random_ratio(2, 3) { side } else { end };
        let mut stencil = [[corner, end, corner], [side, 1, side], [corner, end, corner]];
        let mut target = vec![Some(0); rows * columns];
        match random.random_range(0..6) {
            0 => stencil[random.random_range(0..3)][0] ^= 1,
            1 => target[random.random_range(0..rows * columns)] = Some(1),
            2 => target[random.random_range(0..rows * columns)] = None,
            _ => {}
        }
        Board {
            rows,
            columns,
            modulus,
            stencil,
            goes_both_ways: random.random(),
            is_lit_only: random.random_ratio(1, 4),
            target,
        }
    }

    fn file(&self) -> PuzzleFile {
        let Board { rows, columns, modulus, .. } = self;
        let target: String = self.target.iter().map(|cell| cell.map_or("?".into(), |at| at.to_string())).collect();
        let stencil = self.stencil.map(|row| row.map(|step| step.to_string()).concat()).join("/");
        let turn = if self.goes_both_ways { "both" } else { "forward" };
        let condition = if self.is_lit_only { "if = { self = 1 }" } else { "" };
        let top = format!("modulus = {modulus}\ntarget = '{target}'\nturn = '{turn}'");
        parse(&format!("{top}\n[grid]\nrows = {rows}\ncolumns = {columns}\nstencil = '{stencil}'\n{condition}"))
    }

    fn states(&self) -> Vec<Cells> {
        all_lists(self.target.iter().map(|_| 0..self.modulus))
    }

    /// The states that one move leads to.
    fn moves(&self, state: &Cells) -> Vec<Cells> {
        let factors = if self.goes_both_ways { vec![1, self.modulus - 1] } else { vec![1] };
        let press = |pressed: usize, factor: u32| -> Cells {
            let turned = |cell: usize| {
                let row = (cell / self.columns + 1).wrapping_sub(pressed / self.columns);
                let column = (cell % self.columns + 1).wrapping_sub(pressed % self.columns);
                let step = if row < 3 && column < 3 { self.stencil[row][column] } else { 0 };
                (state[cell] + factor * step) % self.modulus
            };
            (0..state.len()).map(turned).collect()
        };
        let pressable = (0..state.len()).filter(|&cell| !self.is_lit_only || state[cell] == 1);
        pressable.flat_map(|cell| factors.iter().map(move |&factor| press(cell, factor))).collect()
    }

    fn cells_off(&self, state: &Cells) -> usize {
        self.target.iter().zip(state).filter(|&(wanted, &at)| wanted.is_some_and(|wanted| wanted != at)).count()
    }

    fn least_costs(&self) -> BTreeMap<Cells, u64> {
        let mut costs = BTreeMap::new();
        for cost in 0.. {
            let has_cost = |state: &Cells| {
                self.cells_off(state) == 0 || self.moves(state).iter().any(|next| costs.contains_key(next))
            };
            let layer: Vec<Cells> =
                self.states().into_iter().filter(|state| !costs.contains_key(state) && has_cost(state)).collect();
            if layer.is_empty() {
                break;
            }
            costs.extend(layer.into_iter().map(|state| (state, cost)));
        }
        costs
    }

    fn is_greedy(&self, state: &Cells) -> bool {
        [Board::cells_off, Board::distance].into_iter().any(|measure| self.falls(state, measure))
    }

    fn falls(&self, state: &Cells, measure: fn(&Board, &Cells) -> usize) -> bool {
        let moves = self.moves(state);
        let best = moves.iter().map(|next| measure(self, next)).min().filter(|&best| best < measure(self, state));
        measure(self, state) == 0
            || moves.iter().any(|next| Some(measure(self, next)) == best && self.falls(next, measure))
    }

    fn distance(&self, state: &Cells) -> usize {
        let of_cell = |(wanted, at): (&Option<u32>, &u32)| {
            let ahead = (wanted.unwrap_or(*at) + self.modulus - at) % self.modulus;
            (if self.goes_both_ways { ahead.min(self.modulus - ahead) } else { ahead }) as usize
        };
        self.target.iter().zip(state).map(of_cell).sum()
    }

    /// The flips and turns under which the game plays just the same, each as a list of source cells.
    fn symmetries(&self) -> Vec<Vec<usize>> {
        let mut kept = Vec::new();
        for choice in 0..if self.rows == self.columns { 8 } else { 4 } {
            let source = |cell: usize| {
                let (row, column) = (cell / self.columns, cell % self.columns);
                let row = if choice & 1 == 0 { row } else { self.rows - 1 - row };
                let column = if choice & 2 == 0 { column } else { self.columns - 1 - column };
                if choice & 4 == 0 { row * self.columns + column } else { column * self.columns + row }
            };
            let sources: Vec<usize> = (0..self.target.len()).map(source).collect();
            let plays_alike = |state: &Cells| {
                let images: BTreeSet<Cells> = self.moves(state).iter().map(|next| image(&sources, next)).collect();
                images == self.moves(&image(&sources, state)).into_iter().collect()
            };
            if image(&sources, &self.target) == self.target && self.states().iter().all(plays_alike) {
                kept.push(sources);
            }
        }
        kept
    }

    fn levels(&self, request: &LevelRequest) -> Vec<Level> {
        let file = self.file();
        let levels = request.generate(file.puzzle(), file.target(), &Limits::default()).unwrap();
        assert_eq!(levels.stopped(), None);
        levels.found().to_vec()
    }
}

fn image<T: Copy>(sources: &[usize], cells: &[T]) -> Vec<T> {
    sources.iter().map(|&source| cells[source]).collect()
}

fn boards(seed: u64) -> impl Iterator<Item = Board> {
    let mut random = seeded(seed);
    (0..60).map(move |_| Board::random(&mut random))
}

#[test]
fn without_mirrors_there_is_one_level_of_each_class() {
    for board in boards(1) {
        let symmetries = board.symmetries();
        let class = |state: &Cells| symmetries.iter().map(|sources| image(sources, state)).min().unwrap();
        let levels = board.levels(&LevelRequest::new(1000).no_mirrors(true));
        let mut classes: Vec<Cells> = levels.iter().map(|level| class(&cells(level))).collect();
        classes.sort();
        let expected: BTreeSet<Cells> = board.least_costs().keys().map(class).collect();
        assert_eq!(classes, Vec::from_iter(expected), "{board:?}");
    }
}

#[test]
fn the_levels_that_are_not_greedy_are_just_those_that_a_greedy_player_fails() {
    for board in boards(2) {
        let levels = board.levels(&LevelRequest::new(1000).not_greedy(true));
        let mut made: Vec<_> = levels.iter().map(|level| (cells(level), level.cost().unwrap())).collect();
        made.sort();
        let expected: Vec<_> = board.least_costs().into_iter().filter(|(start, _)| !board.is_greedy(start)).collect();
        assert_eq!(made, expected, "{board:?}");
    }
}

#[test]
fn unsolvable_levels_are_one_clock_from_a_solvable_start_while_there_are_any() {
    for board in boards(3) {
        let solvable = board.least_costs();
        let is_near =
            |state: &Cells| solvable.keys().any(|other| state.iter().zip(other).filter(|(a, b)| a != b).count() == 1);
        let unsolvable: BTreeSet<Cells> =
            board.states().into_iter().filter(|state| !solvable.contains_key(state)).collect();
        let near: BTreeSet<Cells> = unsolvable.iter().filter(|state| is_near(state)).cloned().collect();
        for (count, expected) in [(near.len(), &near), (1000, &unsolvable)] {
            let levels = board.levels(&LevelRequest::new(count).unsolvable(count));
            assert!(levels.len() == expected.len() && levels.iter().all(|level| !level.is_solvable()));
            assert_eq!(&levels.iter().map(cells).collect::<BTreeSet<_>>(), expected, "{board:?}");
        }
    }
}
