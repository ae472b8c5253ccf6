//! Ranks for all arrangements that moves join to some goals.

use std::sync::Arc;

use super::blocks::{self, Blocks, Edge, Excess, Framing, Plan};
use super::cells::{self, Cell, MAX_PLACES, Numbering, cell};
use super::links::Links;
use super::words::{MAX_WORDS, Words};
use crate::budget::{Budget, Stop};
use crate::problem::tiles::{Kind, Tile, Tiles};
use crate::sort;

/// A group of shuffles this small has move tables that stay in the cache.
const SMALL_GROUP: usize = 1024;
/// A larger one pays where it spares many blocks: so many for each of its members.
const BLOCKS_PER_SHUFFLE: usize = 16;
const MAX_GROUP: usize = 5040;
/// So many entries of move tables take the memory of one edge, and about its work.
const ENTRIES_PER_EDGE: f64 = 4.0;
/// With fewer words to a block, a hash table of all arrangements is no larger than the edges.
const MIN_WORDS: f64 = 16.0;
/// About how many words a block has.
const USUAL_WORDS: usize = 512;
const MAX_BLOCKS: u64 = 1 << 24;
/// Where the tiles have far too many arrangements, moves may still reach few, as with the stickers of a
/// small cube. So many blocks are listed to find out.
const MAX_TRIAL_BLOCKS: u64 = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rank {
    pub block: usize,
    pub word: usize,
}

/// Tiles are labelled by their kind.
struct Labels {
    tiles: Arc<Tiles>,
    /// In the order in which they are revealed.
    kinds: Vec<Kind>,
    /// For each orbit, the label of each face.
    of_face: Vec<Vec<Option<u8>>>,
}

pub(super) struct Space {
    labels: Labels,
    pub links: Links,
    pub blocks: Blocks,
    pub words: Words,
    pub goals: Vec<Rank>,
}

/// The gap comes first, since moves depend on it. Then come the most frequent faces, so that the
/// last few that stay hidden make blocks of a good size.
fn kinds(tiles: &Tiles, arrangement: &[Tile]) -> Vec<Kind> {
    let mut kinds = tiles.stock(arrangement);
    sort::by_key(&mut kinds, |kind| if is_gap(tiles, kind) { 0 } else { usize::MAX - kind.count });
    kinds
}

fn is_gap(tiles: &Tiles, kind: &Kind) -> bool {
    tiles.gap.is_some_and(|gap| (gap.orbit, gap.face) == (kind.orbit, kind.face))
}

/// About the work of making a space for the tiles of `arrangement`.
pub(super) fn estimate_work(tiles: &Tiles, arrangement: &[Tile]) -> f64 {
    // Most puzzles keep the sum of the twists in an orbit of several places.
    let sums = tiles.orbits.iter().filter(|orbit| orbit.places.len() > 1).map(|orbit| f64::from(orbit.twists));
    let blocks = tiles.ways(&kinds(tiles, arrangement)) / sums.product::<f64>() / USUAL_WORDS as f64;
    // A gap allows the moves of one place.
    let moves = tiles.moves.len().div_ceil(tiles.gap.map_or(1, |gap| tiles.orbits[gap.orbit].places.len()));
    blocks * (moves * blocks::edge_work(tiles.places.len())) as f64
}

impl Space {
    /// `None` if `goals` differ in their tiles, if the arrangements are far more than `max_states`, or
    /// if no faces can be hidden to advantage. Costs are counted in `unit`, which divides all prices.
    pub fn new(
        tiles: &Arc<Tiles>,
        goals: &[Vec<Tile>],
        unit: u64,
        max_states: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let Some((links, first)) = Links::new(tiles, unit).zip(goals.first()) else { return Ok(None) };
        let first_stock = tiles.stock(first);
        if goals.iter().any(|goal| tiles.stock(goal) != first_stock) {
            return Ok(None);
        }
        let labels = Labels::new(tiles, first);
        let goals: Option<Vec<Vec<Cell>>> = goals.iter().map(|goal| labels.row(goal)).collect();
        let Some(goals) = goals else { return Ok(None) };
        let is_likely_to_fit = tiles.ways(&labels.kinds) / 64.0 <= max_states as f64;
        let max_blocks = (max_states / 64).min(if is_likely_to_fit { MAX_BLOCKS } else { MAX_TRIAL_BLOCKS }) as usize;
        let Some((blocks, words)) = split(&labels, &links, &goals, max_blocks, budget)? else { return Ok(None) };
        let mut space = Space { labels, links, blocks, words, goals: Vec::new() };
        space.goals = goals.iter().filter_map(|goal| space.rank_of_row(goal)).collect();
        Ok(Some(space).filter(|space| space.size() <= max_states))
    }

    /// The number of ranks.
    pub fn size(&self) -> u64 {
        self.blocks.count() as u64 * self.words.count() as u64
    }

    /// The rank of a state, unless no moves join it to a goal.
    pub fn rank(&self, positions: &[u32]) -> Option<Rank> {
        let places = &self.labels.tiles.places;
        let mut row = [0; MAX_PLACES];
        for (cell, place) in row.iter_mut().zip(places) {
            *cell = self.labels.cell(place.orbit, place.tile(positions))?;
        }
        self.rank_of_row(&row[..places.len()])
    }

    fn rank_of_row(&self, row: &[Cell]) -> Option<Rank> {
        let word = &mut [0; MAX_PLACES][..self.blocks.moduli.len()];
        let block = self.blocks.split(row, word)?;
        Some(Rank { block, word: self.words.numbering.find(word)? })
    }

    /// Where an edge of its block takes a rank.
    #[inline]
    pub fn follow(&self, rank: Rank, edge: &Edge) -> Rank {
        Rank { block: edge.block as usize, word: self.words.table(edge.shuffle)[rank.word].into() }
    }

    /// The inverse of [`Space::rank`].
    pub fn positions(&self, rank: Rank) -> Vec<u32> {
        let row = self.blocks.join(rank.block, self.words.numbering.row(rank.word));
        let tile =
            |cell: Cell| Tile { face: self.labels.kinds[cells::label(cell)].face, twist: cells::twist(cell).into() };
        self.labels.tiles.positions(&row.into_iter().map(tile).collect::<Vec<Tile>>())
    }
}

/// Reveals one face after another, until the move tables of the hidden ones are small enough.
fn split(
    labels: &Labels,
    links: &Links,
    goals: &[Vec<Cell>],
    max_blocks: usize,
    budget: &Budget,
) -> Result<Option<(Blocks, Words)>, Stop> {
    let Labels { tiles, kinds, .. } = labels;
    let gap = kinds.iter().position(|kind| is_gap(tiles, kind));
    let fewest_shown = usize::from(gap.is_some());
    for first_hidden in fewest_shown..=kinds.len() {
        let hidden = &kinds[first_hidden..];
        let most_words = tiles.ways(hidden);
        if most_words < MIN_WORDS && first_hidden > fewest_shown {
            break;
        }
        // Equal faces make the group far larger than the number of words.
        let suits_order = most_words <= MAX_WORDS as f64 && hidden.iter().any(|kind| kind.count > 1);
        for framing in [Framing::Carried].into_iter().chain(suits_order.then_some(Framing::InOrder)) {
            let plan = Plan { links, gap, first_hidden, framing, max_blocks, max_shuffles: MAX_GROUP };
            let blocks = match Blocks::list(&plan, goals, budget)? {
                Ok(blocks) => blocks,
                Err(Excess::Shuffles) => continue,
                Err(Excess::Blocks) => return Ok(None),
            };
            // What revealing one more face would multiply the edges by.
            let growth = most_words / tiles.ways(hidden.get(1..).unwrap_or_default());
            if let Some(words) = list_words(&blocks, framing, growth, goals, budget)? {
                return Ok(Some((blocks, words)));
            }
        }
    }
    Ok(None)
}

/// `None` if the move tables would be a worse choice than `growth` times as many blocks.
fn list_words(
    blocks: &Blocks,
    framing: Framing,
    growth: f64,
    goals: &[Vec<Cell>],
    budget: &Budget,
) -> Result<Option<Words>, Stop> {
    let mut word = vec![0; blocks.moduli.len()];
    let mut goal_words = Numbering::new(word.len(), budget);
    for goal in goals {
        blocks.split(goal, &mut word);
        goal_words.add(&word)?;
    }
    let max_entries = ((blocks.edge_count() as f64 * growth * ENTRIES_PER_EDGE) as usize).max(SMALL_GROUP.pow(2));
    match framing {
        Framing::Carried => {
            let max_order = max_entries.isqrt().max(blocks.count() / BLOCKS_PER_SHUFFLE).min(MAX_GROUP);
            Words::of_group(blocks, goal_words, max_order, budget)
        }
        Framing::InOrder => Words::of_shuffles(blocks, goal_words, max_entries, budget),
    }
}

impl Labels {
    fn new(tiles: &Arc<Tiles>, arrangement: &[Tile]) -> Self {
        let kinds = kinds(tiles, arrangement);
        let mut of_face: Vec<_> = tiles.orbits.iter().map(|orbit| vec![None; orbit.faces as usize]).collect();
        for (label, kind) in kinds.iter().enumerate() {
            of_face[kind.orbit][kind.face as usize] = Some(label as u8);
        }
        Labels { tiles: Arc::clone(tiles), kinds, of_face }
    }

    /// `None` for a face that the goals lack.
    #[inline]
    fn cell(&self, orbit: usize, tile: Tile) -> Option<Cell> {
        Some(cell(self.of_face[orbit][tile.face as usize]?.into(), tile.twist as u16))
    }

    fn row(&self, arrangement: &[Tile]) -> Option<Vec<Cell>> {
        self.tiles.places.iter().zip(arrangement).map(|(place, &tile)| self.cell(place.orbit, tile)).collect()
    }
}
