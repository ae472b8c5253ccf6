//! Keeps apart the names of switches that unnamed tables make.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::model::{Clocks, Switches};

/// The unnamed tables that have made names: the index of each, and its switches.
#[derive(Default)]
pub(super) struct MadeNames(Vec<(usize, Range<usize>)>);

impl MadeNames {
    pub fn note(&mut self, table: usize, switches: Range<usize>) {
        self.0.push((table, switches));
    }

    /// Puts a table's number before all its names, if another switch has one of them.
    pub fn separate(mut self, clocks: &Clocks, switches: &mut Switches) {
        switches.unnamed_tables = self.0.iter().map(|(_, made)| made.clone()).collect();
        self.0.retain(|(_, made)| made.len() < switches.count());
        // A name with a number before it may be that of a table which had no clash so far.
        while !self.0.is_empty() {
            let is_shared = shared_names(clocks, switches);
            let (clashing, others): (Vec<_>, Vec<_>) =
                self.0.into_iter().partition(|(_, made)| is_shared[made.clone()].contains(&true));
            if clashing.is_empty() {
                return;
            }
            for (table, made) in clashing {
                let prefix = format!("{} ", table + clocks.first_id);
                for switch in made {
                    switches.names.entry(switch).and_modify(|name| name.insert_str(0, &prefix));
                }
            }
            self.0 = others;
        }
    }
}

/// For each switch, whether another has its name.
fn shared_names(clocks: &Clocks, switches: &Switches) -> Vec<bool> {
    let mut is_shared = vec![false; switches.count()];
    let mut owners = FxHashMap::default();
    for switch in 0..switches.count() {
        if let Some(earlier) = owners.insert(switches.name(clocks, switch), switch) {
            is_shared[earlier] = true;
            is_shared[switch] = true;
        }
    }
    is_shared
}
