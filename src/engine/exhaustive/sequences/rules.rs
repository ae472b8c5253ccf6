//! The rules as this engine reads them: a press is played on a packed state, clock by clock.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::filter::Filter;
use super::places::{Place, Places};
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Move, Overflow, Pattern, Quota, Turn};
use crate::problem::{Action, Computed, Condition, Effect, Finish, Ordered};
use crate::tuning::OPERATIONS_PER_UNIT;

/// Takes a move and the state that it leads to.
type Visitor<'a> = dyn FnMut(Move, &[u64]) -> Result<bool, Stop> + 'a;

/// No search gets this deep, so a larger cap never acts.
const LARGEST_CAP: u64 = 1 << 40;

/// The cycles and sets of one part.
struct Rearrangement {
    /// An index into the switch's `part_conditions`.
    condition: Option<usize>,
    cycles: Vec<Vec<Place>>,
    sets: Vec<(Place, u64)>,
    /// The first clock in a cycle whose face no condition fixes.
    lead: Option<Place>,
}

/// All the steps of a switch on one clock.
struct Drive {
    place: Place,
    modulus: i64,
    overflow: Overflow,
    step: i64,
    /// The steps of parts with a condition, each with its index in `part_conditions`.
    further: Vec<(usize, i64)>,
}

/// Where the presses of a quota are counted.
#[derive(Clone, Copy)]
struct Tally {
    place: Place,
    min: u64,
    max: u64,
    /// The count stays there, since more tells nothing new.
    highest: u64,
    /// The lowest price among its switches.
    price: u64,
}

impl Tally {
    fn new(quota: &Quota, problem: &Ordered, places: &mut Places) -> Self {
        let max = quota.max.filter(|&max| max < LARGEST_CAP);
        let highest = max.unwrap_or(quota.min);
        let price = problem.switches[quota.switches()].iter().map(|action| action.cost).min().unwrap_or(0);
        Tally { place: places.add(highest), min: quota.min, max: max.unwrap_or(u64::MAX), highest, price }
    }

    fn owed(&self, state: &[u64]) -> u64 {
        self.min.saturating_sub(self.place.read(state))
    }
}

pub(super) struct Switch {
    pub turn: Turn,
    pub cost: u64,
    condition: Option<Filter>,
    part_conditions: Vec<Filter>,
    rearrangements: Vec<Rearrangement>,
    drives: Vec<Drive>,
    /// The whole press, if that is worked out state by state, and the places of the clocks.
    computed: Option<(Computed, Arc<[Place]>)>,
    /// Where its presses are counted, and the cap.
    counter: Option<(Place, u64)>,
    tally: Option<Tally>,
}

impl Switch {
    fn new(action: &Action, tally: Option<Tally>, problem: &Ordered, places: &mut Places) -> Self {
        let counter = action.max_presses.filter(|&cap| cap < LARGEST_CAP).map(|cap| (places.add(cap), cap));
        let unmoved = |clock: u32| Drive {
            place: places.of(clock),
            modulus: problem.moduli[clock as usize].into(),
            overflow: problem.overflows[clock as usize],
            step: 0,
            further: Vec::new(),
        };
        let own = action.steps.iter().map(|step| (step.clock, Drive { step: step.step, ..unmoved(step.clock) }));
        let mut drives: BTreeMap<u32, Drive> = own.collect();
        let (mut part_conditions, mut rearrangements) = (Vec::new(), Vec::new());
        for part in &action.parts {
            let index = part_conditions.len();
            part_conditions.extend(part.condition.iter().map(|condition| Filter::new(condition, places)));
            let conditions = || action.condition.iter().chain(&part.condition);
            let is_open = |clock: usize| !conditions().any(|condition| fixes(condition, clock as u32));
            let place = |clock: usize| places.of(clock as u32);
            let (mut cycles, mut sets, mut lead) = (Vec::new(), Vec::new(), None);
            for effect in &part.effects {
                match effect {
                    Effect::Cycle(cycle) => {
                        cycles.push(cycle.iter().copied().map(place).collect());
                        lead = lead.or_else(|| cycle.iter().copied().find(|&clock| is_open(clock)).map(place));
                    }
                    &Effect::Set { clock, position } => sets.push((place(clock), position.into())),
                    &Effect::Step { clock, step } => {
                        let drive = drives.entry(clock as u32).or_insert_with(|| unmoved(clock as u32));
                        drive.further.push((index, step.into()));
                    }
                    // The switch has it.
                    Effect::Computed(_) => {}
                }
            }
            if !cycles.is_empty() || !sets.is_empty() {
                let condition = part.condition.as_ref().map(|_| index);
                rearrangements.push(Rearrangement { condition, cycles, sets, lead });
            }
        }
        Switch {
            turn: action.turn,
            cost: action.cost,
            condition: action.condition.as_ref().map(|condition| Filter::new(condition, places)),
            part_conditions,
            rearrangements,
            drives: drives.into_values().collect(),
            computed: action.computed().map(|computed| (computed.clone(), places.of_clocks())),
            counter,
            tally,
        }
    }

    #[inline(always)]
    fn is_enabled(&self, state: &[u64]) -> bool {
        self.condition.as_ref().is_none_or(|condition| condition.passes(state))
            && self.counter.is_none_or(|(place, cap)| place.read(state) < cap)
            && self.tally.as_ref().is_none_or(|tally| tally.place.read(state) < tally.max)
    }

    /// Plays one press of an enabled switch into `after`. Returns false if a clock blocks.
    #[inline(always)]
    fn play(&self, direction: i64, before: &[u64], after: &mut [u64]) -> bool {
        after.iter_mut().zip(before).for_each(|(to, from)| *to = *from);
        if let Some((place, _)) = self.counter {
            place.write(after, place.read(before) + 1);
        }
        if let Some(Tally { place, highest, .. }) = self.tally {
            place.write(after, highest.min(place.read(before) + 1));
        }
        if let Some((computed, places)) = &self.computed {
            let mut put = |clock: usize, position: u32| places[clock].write(after, position.into());
            return computed.press(&|clock| places[clock].read(before) as u32, &mut put);
        }
        if direction > 0 {
            self.rearrange(before, after);
            return self.drive(direction, before, after);
        }
        let fits = self.drive(direction, before, after);
        // A switch that can go backwards has neither `set` nor `also`.
        for cycle in self.rearrangements.iter().flat_map(|part| &part.cycles).rev() {
            rotate(cycle.iter().rev(), after);
        }
        fits
    }

    #[inline(always)]
    fn rearrange(&self, before: &[u64], after: &mut [u64]) {
        for part in &self.rearrangements {
            if !self.applies(part, before) {
                continue;
            }
            for cycle in &part.cycles {
                rotate(cycle.iter(), after);
            }
            for &(place, position) in &part.sets {
                place.write(after, position);
            }
        }
    }

    #[inline(always)]
    fn drive(&self, direction: i64, before: &[u64], after: &mut [u64]) -> bool {
        for drive in &self.drives {
            let applying = drive.further.iter().filter(|(index, _)| self.part_conditions[*index].passes(before));
            let amount = drive.step + applying.map(|(_, step)| step).sum::<i64>();
            let mut position = drive.place.read(after) as i64 + direction * amount;
            if position < 0 || position >= drive.modulus {
                position = match drive.overflow {
                    Overflow::Wrap if position == drive.modulus => 0,
                    Overflow::Wrap => position.rem_euclid(drive.modulus),
                    Overflow::Block => return false,
                    Overflow::Clamp if position < 0 => 0,
                    Overflow::Clamp => drive.modulus - 1,
                };
            }
            drive.place.write(after, position as u64);
        }
        true
    }

    /// The face that a press picks up first, such as the tile that slides into a gap.
    pub fn lead_face(&self, state: &[u64]) -> Option<u64> {
        let part = self.rearrangements.iter().find(|part| self.applies(part, state))?;
        part.lead.map(|place| place.read(state))
    }

    #[inline(always)]
    fn applies(&self, part: &Rearrangement, state: &[u64]) -> bool {
        part.condition.is_none_or(|index| self.part_conditions[index].passes(state))
    }

    /// Whether `presses` of it bring every clock that it steps full circle.
    pub fn comes_full_circle(&self, presses: i64) -> bool {
        self.drives.iter().all(|drive| i128::from(presses) * i128::from(drive.step) % i128::from(drive.modulus) == 0)
    }
}

/// Whether a condition's first pattern puts a clock on one position.
fn fixes(condition: &Condition, clock: u32) -> bool {
    let patterns = match condition {
        Condition::AnyOf(patterns) => patterns,
        Condition::Test(_) => return false,
    };
    let terms = patterns.first().map_or(&[][..], Pattern::terms);
    terms.binary_search_by_key(&clock, |term| term.clock).is_ok_and(|index| terms[index].allowed.only().is_some())
}

/// Each place's number goes to the next place, and the last one's to the first.
#[inline(always)]
fn rotate<'p>(cycle: impl DoubleEndedIterator<Item = &'p Place> + Clone, state: &mut [u64]) {
    let mut arriving = cycle.clone().next_back().map_or(0, |last| last.read(state));
    for place in cycle {
        let leaving = place.read(state);
        place.write(state, arriving);
        arriving = leaving;
    }
}

/// Room for the states that a walk over moves passes through.
pub(super) struct Walk {
    after: Vec<u64>,
    before: Vec<u64>,
    milestone: Vec<u64>,
}

pub(super) struct Rules {
    /// The clocks, and then the counters of quotas and of capped switches.
    pub places: Places,
    pub switches: Vec<Switch>,
    pub cheapest_price: u64,
    clock_count: u32,
    avoid: Filter,
    /// `None` for `"same"`.
    finish: Option<Filter>,
    tallies: Vec<Tally>,
    /// The work of playing one press, and of testing every switch.
    pub press_work: usize,
    pub state_work: usize,
    _memory: Reservation,
}

impl Rules {
    pub fn new(problem: &Ordered, budget: &Budget) -> Result<Self, Stop> {
        let mut places = Places::new(&problem.moduli);
        let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());
        let mut switches = Vec::with_capacity(problem.switches.len());
        let mut mentions = 0;
        let tallies: Vec<Tally> = problem.quotas.iter().map(|quota| Tally::new(quota, problem, &mut places)).collect();
        for (index, action) in problem.switches.iter().enumerate() {
            let size = action.clocks().count();
            mentions += size;
            meter.tick(8 * (1 + size))?;
            memory.grow(200 + 100 * size)?;
            switches.push(Switch::new(
                action,
                problem.quota_of(index).map(|quota| tallies[quota]),
                problem,
                &mut places,
            ));
        }
        let finish = match &problem.finish {
            Finish::Matching(patterns) => Some(Filter::any_of(patterns, &places)),
            Finish::Same => None,
            Finish::Test(test) => Some(Filter::test(test, &places)),
        };
        let (per_state, per_press) = problem.further_operations();
        Ok(Rules {
            cheapest_price: switches.iter().map(|switch| switch.cost).min().unwrap_or(0),
            clock_count: problem.moduli.len() as u32,
            avoid: Filter::new(&problem.avoid, &places),
            finish,
            tallies,
            press_work: places.width() + mentions / (3 * switches.len().max(1)) + per_press / OPERATIONS_PER_UNIT,
            state_work: 1 + switches.len() / 2 + per_state / OPERATIONS_PER_UNIT,
            places,
            switches,
            _memory: memory,
        })
    }

    #[inline(always)]
    pub fn is_avoided(&self, state: &[u64]) -> bool {
        self.avoid.passes(state)
    }

    #[inline]
    pub fn is_goal(&self, state: &[u64]) -> bool {
        let position = |clock| self.places.of(clock).read(state);
        let is_shown = match &self.finish {
            Some(filter) => filter.passes(state),
            None => (1..self.clock_count).all(|clock| position(clock) == position(0)),
        };
        is_shown && self.tallies.iter().all(|tally| tally.owed(state) == 0)
    }

    /// The least that the presses cost which quotas still ask for. A press lowers it by at most its own price.
    #[inline]
    pub fn owed_cost(&self, state: &[u64]) -> u64 {
        self.tallies.iter().map(|tally| tally.owed(state).saturating_mul(tally.price)).fold(0, u64::saturating_add)
    }

    pub fn walk(&self) -> Walk {
        let state = vec![0; self.places.width()];
        Walk { after: state.clone(), before: state.clone(), milestone: state }
    }

    /// Calls `visit` with each legal move from `state`, and the state that it leads to. Several
    /// amounts of one switch may lead to the same. Where `visit` returns false, the larger amounts
    /// in that direction are left out.
    #[inline(always)]
    pub fn for_each_move(
        &self,
        state: &[u64],
        walk: &mut Walk,
        mut visit: impl FnMut(Move, &[u64]) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        for (index, switch) in self.switches.iter().enumerate() {
            if !switch.is_enabled(state) {
                continue;
            }
            let directions: &[i64] = match switch.turn {
                Turn::Forward => &[1],
                Turn::Both => &[1, -1],
                Turn::Any => {
                    self.run(index, 1, state, walk, &mut visit)?;
                    self.run(index, -1, state, walk, &mut visit)?;
                    continue;
                }
            };
            for &direction in directions {
                if switch.play(direction, state, &mut walk.after) && !self.is_avoided(&walk.after) {
                    visit(Move::new(index, direction), &walk.after)?;
                }
            }
        }
        Ok(())
    }

    /// Presses a switch again and again, until a press is illegal or the states come round. A clamp
    /// can make them come round to another than the first, which Brent's method notices ("An Improved Monte
    /// Carlo Factorization Algorithm", BIT 20, 1980).
    fn run(
        &self,
        index: usize,
        direction: i64,
        state: &[u64],
        Walk { after, before, milestone }: &mut Walk,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        let switch = &self.switches[index];
        before.copy_from_slice(state);
        milestone.copy_from_slice(state);
        for amount in 1_u64.. {
            let is_legal =
                switch.is_enabled(before) && switch.play(direction, before, after) && !self.is_avoided(after);
            if !is_legal || after == state || after == milestone {
                break;
            }
            if !visit(Move::new(index, direction * amount as i64), after)? {
                break;
            }
            if amount.is_power_of_two() {
                milestone.copy_from_slice(after);
            }
            std::mem::swap(before, after);
        }
        Ok(())
    }
}
