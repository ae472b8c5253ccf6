//! The moves and their inverses, as shuffles of all places.

use std::collections::BTreeMap;

use super::cells::{self, Cell, MAX_PLACES, MAX_TWISTS, cell};
use crate::model::Move;
use crate::problem::tiles::Tiles;

/// Each cost takes a pass over all blocks, so prices must be small multiples of one unit.
const MAX_PRICE: u64 = 64;
const MAX_MOVES: usize = 1 << 12;

pub(super) struct Link {
    pub shuffle: Vec<Cell>,
    pub gap_at: Option<usize>,
    /// The cheapest move that does this, and its price. `None` if it only undoes one.
    pub played: Option<(Move, u64)>,
    /// The link that undoes it.
    pub inverse: usize,
    /// A bit for each of the first links that no search needs to play right after this one.
    pub needless_next: u64,
}

pub(super) struct Links {
    /// First those that can be played, by rising price and then in the order of their moves.
    pub all: Vec<Link>,
    /// The modulus of the twists at each place.
    pub moduli: Vec<u16>,
}

impl Links {
    /// `None` if the puzzle is too large, or its prices are too many of `unit`, in which they are counted.
    pub fn new(tiles: &Tiles, unit: u64) -> Option<Self> {
        let has_large_twists = tiles.orbits.iter().any(|orbit| orbit.twists > MAX_TWISTS);
        if tiles.places.len() > MAX_PLACES || has_large_twists || tiles.moves.len() > MAX_MOVES {
            return None;
        }
        if tiles.moves.iter().any(|step| !(1..=MAX_PRICE).contains(&(step.cost / unit))) {
            return None;
        }
        let moduli: Vec<u16> = (0..tiles.places.len()).map(|place| tiles.twists_at(place) as u16).collect();
        let mut all: Vec<Link> = Vec::new();
        let mut indices = BTreeMap::new();
        let mut index_of = |all: &mut Vec<Link>, shuffle: Vec<Cell>, gap_at: Option<usize>| {
            *indices.entry((shuffle.clone(), gap_at)).or_insert_with(|| {
                all.push(Link { shuffle, gap_at, played: None, inverse: 0, needless_next: 0 });
                all.len() - 1
            })
        };
        // Cheap moves come first, so that each link keeps the first move that it meets.
        for price in 1..=MAX_PRICE {
            for step in tiles.moves.iter().filter(|step| step.cost == price * unit) {
                let mut shuffle = cells::identity(moduli.len());
                for shift in &step.shifts {
                    shuffle[shift.to] = cell(shift.from, shift.twist as u16);
                }
                let index = index_of(&mut all, shuffle, step.gap_at);
                all[index].played.get_or_insert((Move::new(step.switch, step.times), price));
            }
        }
        for index in 0..all.len() {
            let shuffle = cells::inverse(&all[index].shuffle, &moduli);
            let gap_at = all[index].gap_at.map(|place| cells::label(shuffle[place]));
            let inverse = index_of(&mut all, shuffle, gap_at);
            all[index].inverse = inverse;
            all[inverse].inverse = index;
        }
        let mut links = Links { all, moduli };
        links.find_needless_pairs();
        Some(links)
    }

    /// Among the cheapest solutions take those of the fewest moves, and of these the first by the order of the links. It has
    /// no two moves in a row that cancel, that one move replaces at no higher price, or that commute and are out of order.
    fn find_needless_pairs(&mut self) {
        let playable = self.all.iter().take(u64::BITS as usize).take_while(|link| link.played.is_some()).count();
        let product = |first: &Link, second: &Link| {
            let mut product = vec![0; self.moduli.len()];
            cells::apply(&second.shuffle, &first.shuffle, &self.moduli, &mut product);
            product
        };
        let is_needless = |first_index: usize, second_index: usize| {
            let (first, second) = (&self.all[first_index], &self.all[second_index]);
            if second_index == first.inverse || first.gap_at.is_some() || second.gap_at.is_some() {
                return second_index == first.inverse;
            }
            let both = product(first, second);
            let price = first.price().zip(second.price()).map(|(first, second)| first + second);
            let replaces = |link: &Link| link.gap_at.is_none() && link.price() <= price && link.shuffle == both;
            self.all[..playable].iter().any(replaces) || (second_index < first_index && product(second, first) == both)
        };
        let after = |first| (0..playable).fold(0, |set, second| set | u64::from(is_needless(first, second)) << second);
        let sets: Vec<u64> = (0..playable).map(after).collect();
        for (link, set) in self.all.iter_mut().zip(sets) {
            link.needless_next = set;
        }
    }

    pub fn highest_price(&self) -> u64 {
        self.all.iter().filter_map(Link::price).max().unwrap_or(1)
    }

    /// The most that a move and the move that undoes it cost together. `None` if one has no such move.
    pub fn highest_round_trip(&self) -> Option<u64> {
        self.all.iter().try_fold(2, |most, link| Some(most.max(link.price()? + self.all[link.inverse].price()?)))
    }
}

impl Link {
    #[inline]
    pub fn price(&self) -> Option<u64> {
        self.played.map(|(_, price)| price)
    }
}
