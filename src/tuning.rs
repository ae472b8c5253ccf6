//! The one table of what steers the choice of engine and method. No value here can make an answer wrong.
//!
//! Work is counted in one unit everywhere: a visit to a state of one word, or about 15 nanoseconds.
//! Wider states and larger steps count as several. `solve --stats` shows where the work goes.

/// How many simple operations on a state, such as testing one clock, make a unit of work.
pub(crate) const OPERATIONS_PER_UNIT: usize = 6;

/// The methods that can be switched off, by the names under which they are measured.
pub(crate) const OPTIONAL_METHODS: &[&str] = &[
    "beam",
    "branch-and-bound",
    "cut",
    "distances",
    "first-solution",
    "free-counts",
    "gaps",
    "group-theory",
    "groups",
    "ida-star",
    "information-sets",
    "inverse-lookups",
    "local-search",
    "matching",
    "move-pruning",
    "open-clocks",
    "pattern-databases",
    "perimeter",
    "phases",
    "piece-backtracking",
    "piece-beam",
    "piece-beliefs",
    "piece-endings",
    "piece-parities",
    "piece-relaxation",
    "queue",
    "ranks",
    "shared-sums",
    "short-words",
    "shortcuts",
    "stages",
    "supports",
    "symmetric-lookups",
    "symmetry",
    "twins",
    "walsh",
];

/// Each row has what a value trades, its name, the value, and the range in which it makes sense.
macro_rules! tunables {
    ($($(#[$trade:meta])+ $name:ident: $type:ty = $value:expr, from $low:expr, to $high:expr;)+) => {$(
        $(#[$trade])+
        pub(crate) const $name: $type = $value;
        const _: () = assert!($low <= $name && $name <= $high);
    )+};
}

// Turns of the engines.
tunables! {
    /// One share of the first round. More spares easy starts a second engine, and delays the right one.
    ENGINE_FIRST_ROUND: u64 = 1 << 19, from 1 << 16, to 1 << 22;
    /// From round to round. An engine that begins afresh in each wastes 1 / (growth − 1) of its work.
    ENGINE_GROWTH: u64 = 4, from 2, to 8;
    /// Where the engines resume, a round is at most the work so far over this. Less lets the loser overrun further.
    ENGINE_ROUND_DIVISOR: u64 = 4, from 1, to 16;
    /// The linear engine's shares of a round where it is the likely winner. Each other engine has one.
    LINEAR_SHARES: u64 = 4, from 1, to 16;
    /// BFS's shares where it is sure to finish, and presses only add steps.
    BFS_SHARES_ADDITIVE: u64 = 16, from 1, to 32;
    /// The same where a press depends on the state.
    BFS_SHARES_STATEFUL: u64 = 8, from 1, to 32;
    /// The shares of a search whose bound is far ahead, and of IDA* on a large graph. More costs more where that misleads.
    LEADER_SHARES: u64 = 4, from 1, to 16;
    /// What BFS may spend on all starts beside IDA*, unless it is ahead. More takes more memory.
    BFS_WORK_BESIDE_IDA: u64 = 1 << 21, from 1 << 18, to 1 << 26;
    /// The same, unless it is ahead by a quarter.
    BFS_WORK_FOR_SLIGHT_LEAD: u64 = 1 << 24, from 1 << 21, to 1 << 28;
    /// Up to so many arrangements of tiles, BFS goes first.
    FEW_ARRANGEMENTS: f64 = 1e8, from 1e5, to 1e10;
    /// The work of a graph that BFS gets to itself, since no rival could save much.
    TINY_GRAPH: f64 = 6.6e4, from 1e3, to 1e6;
    /// The work of a graph on which BFS may compete with the linear engine, where order is irrelevant.
    FEASIBLE_GRAPH: f64 = 1.1e9, from 1e7, to 1e10;
    /// The work of a graph that BFS counts as sure to finish, where order matters.
    FEASIBLE_GAME: f64 = 8.6e9, from 1e8, to 1e11;
    /// The clocks and wires beyond which no search is sized up. More lets cross-checks reach wider puzzles.
    MAX_WIRES_TO_SEARCH: usize = 1 << 16, from 1 << 12, to 1 << 20;
    /// The same for the positions in all of BFS's moves together.
    MAX_POSITIONS_IN_MOVES: f64 = 1.05e6, from 1e5, to 1e8;
    /// What a proof of the least cost may take where it is not needed. More proves more, and keeps `verify` waiting.
    BRIEF_WORK: u64 = 1 << 23, from 1 << 20, to 1 << 26;
    /// From so many starts on, a batch makes tables that solve them side by side.
    MIN_STARTS_FOR_LOOKUP: usize = 64, from 16, to 1024;
    /// What the counting bound may go over in trying each of a target's choices. More overruns a time limit further.
    MAX_COUNTING_WORK: u64 = 1 << 24, from 1 << 20, to 1 << 28;
}

// Formulas.
tunables! {
    /// The steps on decision diagrams that the rules of a puzzle share, of about 30 ns each. More lowers larger
    /// formulas, and wastes more time on those that must be worked out state by state after all.
    LOWERING_WORK: usize = 1 << 23, from 1 << 18, to 1 << 26;
    /// What each rule has besides.
    LOWERING_WORK_PER_RULE: usize = 1 << 12, from 1 << 8, to 1 << 16;
    /// After so many of a table's switches have not been lowered, the others aren't tried.
    LOWERING_TRIES: u32 = 4, from 1, to 64;
    /// The states in which a computed rule is timed. It is charged the most that it took, so that limits are polled in time.
    WORK_SAMPLES: u32 = 12, from 2, to 256;
    /// The evaluator's steps for all such samples of a puzzle.
    SAMPLING_STEPS: u64 = 1 << 21, from 1 << 16, to 1 << 24;
    /// A formula that reads a clock of more positions is not lowered, as each of its nodes would have so many children.
    MAX_MODULUS_IN_DIAGRAMS: u32 = 1 << 14, from 1 << 8, to 1 << 20;
    /// What `analyze` and `generate` may spend on trying a computed rule in all states, to see if it fails.
    QUICK_FAILURE_WORK: u64 = 1 << 26, from 1 << 20, to 1 << 30;
    /// The random states in which they try it, where they can't try all.
    FAILURE_SAMPLES: u32 = 1 << 10, from 1 << 4, to 1 << 16;
    /// A set of states goes to the engines as patterns if so many describe it. More are slower than a diagram.
    MAX_PATTERNS_FROM_DIAGRAM: usize = 16, from 2, to 256;
    /// Such patterns are only looked for among so many paths of a diagram.
    MAX_PATHS_TO_COVER: u64 = 256, from 16, to 1 << 16;
    /// The patterns that BFS may narrow for one press, to find which of its parts need no test.
    DISPATCH_WORK: usize = 1 << 15, from 1 << 10, to 1 << 20;
}

// Cross-checks. More of each has more answers confirmed, and takes longer.
tunables! {
    /// What each engine may spend in a solver's life. It must cover 30 states of CLOCKSYNC.
    CROSS_CHECK_WORK: u64 = 1 << 24, from 1 << 23, to 1 << 26;
    /// What all engines together may spend on one start, unless its answer took more. In a table that
    /// outgrows the caches this takes about 0.2 s.
    CROSS_CHECK_WORK_PER_START: u64 = 1 << 22, from 1 << 21, to 1 << 24;
    /// Charged for every start, checked or not. More frees a long batch sooner to use all threads.
    CROSS_CHECK_FEE: u64 = 1 << 10, from 1 << 6, to 1 << 14;
    /// The most that an engine may be expected to need for one start, to be tried.
    CROSS_CHECK_SEARCH: f64 = 1.05e6, from 1e5, to 1e7;
    /// The same for BFS near the start, which hashes every node.
    CROSS_CHECK_NEAR_START: f64 = 6.6e4, from 1e4, to 1e6;
    /// The same for BFS over a whole graph, which serves every start.
    CROSS_CHECK_WHOLE_GRAPH: f64 = 1.7e7, from 1.1e7, to 1e8;
    /// What a search gets when only the number of all states speaks against it. Far fewer may be reachable.
    CROSS_CHECK_PROBE: u64 = 1 << 19, from 1 << 16, to 1 << 22;
    /// What each engine may spend on one puzzle of a stream. It is the same for each, so threads can't change it.
    CROSS_CHECK_WORK_PER_PUZZLE: u64 = 1 << 12, from 1 << 8, to 1 << 20;
}

// Turns of the linear engine's methods. A share is a fraction of a round: more helps where the estimates
// mislead, and slows the favourite where they don't.
tunables! {
    /// The first round. Less finds the quickest method sooner, and takes more rounds.
    METHOD_FIRST_ROUND: u64 = 1334, from 100, to 100_000;
    /// From round to round. Methods resume where they paused, so a small factor wastes nothing.
    METHOD_GROWTH: u64 = 2, from 2, to 4;
    /// The share of a method that is not expected to win.
    MINOR_SHARE: f64 = 1.0 / 32.0, from 1.0 / 256.0, to 1.0 / 4.0;
    /// The same once the favourite is well on its way. That one has all threads, and the others have one.
    LATE_MINOR_SHARE: f64 = 1.0 / 128.0, from 1.0 / 1024.0, to 1.0 / 16.0;
    /// The least share of a method whose estimate is exact. The favourite's may be far too low.
    EXACT_ESTIMATE_SHARE: f64 = 1.0 / 4.0, from 1.0 / 16.0, to 1.0;
    /// The share of a favourite that is far from its end, while another method is promising.
    SLOW_FAVOURITE_SHARE: f64 = 1.0 / 4.0, from 1.0 / 16.0, to 1.0;
    /// A favourite is far from its end if it needs more rounds of the present length than this.
    SLOW_FAVOURITE_ROUNDS: f64 = 256.0, from 16.0, to 4096.0;
    /// A block that takes less to enumerate gets no other method. More saves setting those up.
    TRIVIAL_BLOCK: f64 = 1500.0, from 100.0, to 1e5;
    /// Quiet patterns that take more than this for each wire wait while the direct methods have a head start.
    QUICK_PATTERNS_PER_WIRE: f64 = 40.0, from 4.0, to 400.0;
    /// That head start, as a multiple of the work of the patterns. More helps where they turn out needless.
    HEAD_START: f64 = 2.0, from 0.5, to 8.0;
    /// While a method is promising, the head start is so many times as long.
    HEAD_START_EXTENSION: f64 = 4.0, from 1.0, to 16.0;
    /// Quiet patterns list solutions more quickly, so a listing skips a head start that is shorter than this.
    MIN_HEAD_START_WHEN_LISTING: f64 = 1.3e5, from 1e4, to 1e7;
}

// Which of the linear engine's methods apply, and how far they go.
tunables! {
    /// Local search needs more generators than this. With fewer, Walsh is done in a moment.
    LOCAL_SEARCH_GENERATORS: usize = 30, from 20, to 40;
    /// The generators that it varies at once. Each one more finds more, and doubles the work.
    LOCAL_SEARCH_WINDOW: usize = 20, from 10, to 28;
    /// Twins needs at most so many more classes than generators. More is looked for longer, and has more states.
    MAX_SHARED_CLASSES: usize = 12, from 1, to 24;
    /// What matching is expected to take for each switch. Less makes it the favourite on smaller blocks.
    MATCHING_WORK_PER_SWITCH: u64 = 32, from 4, to 256;
    /// After so much for each switch, it reports a bound in each turn. Less shows progress sooner, and takes longer.
    MATCHING_WORK_BEFORE_BOUND: u64 = 256, from 16, to 4096;
    /// Equations of fewer terms are not searched for shared sums. Fewer searches boards that chasing suits.
    MIN_SHARED_SUM: usize = 32, from 16, to 256;
    /// The search ends after so many equations without one, and two more for each sum. More slows dense wirings.
    MAX_FAILED_SUMS: usize = 2, from 1, to 64;
    /// No plan of open clocks may take more. A higher limit spends longer on hopeless orders.
    MAX_OPEN_CLOCKS_WORK: f64 = 6.7e9, from 1e8, to 1e11;
    /// A switch with more wires is also tried as a chain of narrow ones. Fewer takes longer to plan.
    MAX_WIRES_UNCHAINED: usize = 5, from 3, to 16;
    /// Up to this period, `turn = "any"` gets a variable for each amount: a tighter bound, and a larger program.
    MAX_AMOUNT_VARIABLES: u64 = 12, from 2, to 32;
    /// Up to so many quiet patterns times switches, a batch tries them all and needs no method.
    MAX_LOOKUP_TRIALS: f64 = 131_072.0, from 1e4, to 1e6;
    /// Up to so many targets each get a linear system. More share one integer program over ranges.
    MAX_SEPARATE_TARGETS: u64 = 1 << 12, from 1 << 6, to 1 << 16;
    /// Up to so many switches of counters go straight to an integer program. More slows many starts of one puzzle.
    MAX_SWITCHES_WITHOUT_EQUATIONS: usize = 16, from 1, to 32;
    /// What net counts may take before a certificate is looked for. An integer program is slow to see a parity.
    WORK_BEFORE_CERTIFICATE: u64 = 1 << 17, from 1 << 14, to 1 << 22;
    /// How many orders of the switches are tried on the net counts. More spares more searches.
    GREEDY_RETRIES: usize = 400, from 1, to 4000;
    /// The most work for those tries.
    GREEDY_WORK: u64 = 1 << 22, from 1 << 18, to 1 << 26;
    /// In branch and bound, the leading tree gets so many times the work of the other.
    LEADING_TREE_SHARES: u64 = 4, from 1, to 16;
    /// The other also waits for so much work, in which the leader may end a small search.
    LEADING_TREE_HEAD_START: u64 = 1 << 14, from 1 << 10, to 1 << 20;
    /// With up to so many free counts, listing them goes before the other searches. More delays those.
    FEW_FREE_COUNTS: usize = 6, from 2, to 12;
    /// It then has so much work to itself, and afterwards half. More spares setting the others up.
    FREE_COUNTS_HEAD_START: u64 = 1 << 17, from 1 << 12, to 1 << 22;
    /// With more, it waits until the others have had so much. Less helps sooner where floating point fails.
    FREE_COUNTS_DELAY: u64 = 1 << 20, from 1 << 16, to 1 << 24;
    /// With more than this it is not tried. More takes half the time from searches that suit those better.
    MAX_FREE_COUNTS: usize = 14, from 6, to 24;
    /// The same for all variables. Its elimination is dense, and can't be paused.
    MAX_VARIABLES_FOR_FREE_COUNTS: usize = 32, from 16, to 64;
    /// Dives get one in so many nodes. Fewer finds solutions sooner, and raises the bound later.
    NODES_PER_DIVE: u64 = 4, from 2, to 64;
}

// Wirings with `uses`.
tunables! {
    /// The pieces beyond which a wiring is left to the general searches. More takes larger quotas, in deeper trees.
    MAX_KIT_PIECES: usize = 1 << 10, from 1 << 6, to 1 << 12;
    /// The same for the clocks that the target fixes. The beam has a table of all their pairs.
    MAX_KIT_CLOCKS: usize = 1 << 12, from 1 << 8, to 1 << 13;
    /// The same for the steps of all placements together, at four bytes each.
    MAX_KIT_MARKS: u64 = 1 << 25, from 1 << 20, to 1 << 28;
    /// The same for the states that the target offers. Each is searched for apart.
    MAX_KIT_TARGETS: usize = 64, from 1, to 256;
    /// Backtracking's first turn. More spares tight boards the other methods' set-up, and delays those.
    PIECE_FIRST_ROUND: u64 = 1 << 16, from 1 << 12, to 1 << 20;
    /// The most that is spent on solving a kit as if it had no quotas, where all are maxima.
    PIECE_RELAXATION_WORK: u64 = 1 << 26, from 1 << 18, to 1 << 30;
    /// The beam's shares until a solution is known; backtracking has one. More is slower to prove that there is none.
    PIECE_BEAM_SHARES: u64 = 8, from 1, to 32;
    /// What backtracking may take to learn which solutions come first, once as many as are wanted are known.
    PIECE_WORK_TO_LIST_IN_ORDER: u64 = 1 << 25, from 1 << 22, to 1 << 30;
    /// The parts in which the tree is kept. More feeds more cores, and each is taken up again in every round.
    BACKTRACKING_BRANCHES: usize = 64, from 8, to 1024;
    /// The work of all those in a round. More keeps the cores busier, and overruns a time limit further.
    BACKTRACKING_MAX_ROUND: u64 = 1 << 22, from 1 << 18, to 1 << 25;
    /// The layouts of the last pieces that may be hashed, at two to four bytes each. More cuts the tree higher up.
    BACKTRACKING_MAX_ENDINGS: u64 = 1 << 26, from 1 << 16, to 1 << 28;
    /// The states in a layer of the first pass. Fewer saves little, since a pass must first make its tables.
    PIECE_BEAM_FIRST_WIDTH: usize = 256, from 16, to 4096;
    /// From pass to pass. Less tries more outlooks, and reaches a wide beam later.
    PIECE_BEAM_GROWTH: usize = 3, from 2, to 8;
    /// The width beyond which it gives up, if memory hasn't run out before.
    PIECE_BEAM_MAX_WIDTH: usize = 1 << 24, from 1 << 16, to 1 << 24;
    /// How many bits, beyond those of the width, a state may score below the best. Fewer is faster, and loses solutions.
    PIECE_BEAM_MARGIN: u32 = 6, from 1, to 32;
    /// The fewest states that are worth a thread, which must make its own rows of scores.
    PIECE_BEAM_STATES_PER_THREAD: usize = 256, from 64, to 1 << 14;
    /// The combinations of positions in a window. More guesses better, and a table grows with its square.
    PIECE_BEAM_MAX_WINDOW: usize = 1024, from 64, to 4096;
    /// The same in the first pass, whose time goes mostly into tables.
    PIECE_BEAM_FIRST_WINDOW: usize = 640, from 16, to 4096;
    /// The same for all windows and depths together, at two bytes each. Large boards get smaller windows.
    PIECE_BEAM_MAX_CHANCES: usize = 1 << 26, from 1 << 20, to 1 << 27;
    /// The sweeps of belief propagation in a pass. More hardly guesses better.
    PIECE_BELIEF_SWEEPS: u64 = 6, from 1, to 32;
}

// The searches.
tunables! {
    /// BFS runs forwards alone for so long. More spares small puzzles the search from the target.
    BFS_FORWARD_HEAD_START: u64 = 1 << 11, from 1 << 8, to 1 << 16;
    /// The shares of the half in bit sets, whose layers take equally long while those ahead grow.
    BFS_BIT_SET_SHARES: u64 = 6, from 1, to 16;
    /// The work before tiles are looked for. Less ranks small puzzles sooner, and slows easy starts.
    BFS_WORK_BEFORE_RANKS: u64 = 1 << 13, from 1 << 10, to 1 << 20;
    /// The moves from its end at which a search counts as deep. Fewer hands more graphs to the queue.
    BFS_QUEUE_DEPTH: u64 = 64, from 16, to 1024;
    /// It counts as narrow with up to so many nodes times the square of its depth. With more, both ends are better.
    BFS_NARROW_NODES: u64 = 8, from 1, to 64;
    /// The queue's shares, where the search from both ends has one. Fewer notices a small end sooner.
    BFS_QUEUE_SHARES: u64 = 64, from 4, to 256;
    /// The work before symmetries are looked for. Less reduces sooner, and slows easy starts.
    BFS_WORK_BEFORE_SYMMETRY: u64 = 1 << 15, from 1 << 12, to 1 << 20;
    /// The most that one look may take. More reaches larger conditions.
    BFS_MAX_SYMMETRY_WORK: u64 = 1 << 24, from 1 << 20, to 1 << 28;
    /// Fewer symmetries than this save less than it costs to sort each state's blocks.
    BFS_MIN_SYMMETRIES: usize = 6, from 2, to 120;
    /// A tree of counts up to this size gets one pass without a bound. Larger ones gain from a rising bound.
    SINGLE_PASS_TREE: f64 = 1e6, from 1e4, to 1e8;
    /// The work before the first pattern databases are built. Less guides sooner, and slows easy starts.
    FIRST_DATABASE_WORK: u64 = 1 << 16, from 1 << 12, to 1 << 20;
    /// How the work grows from one build to the next. Less has better databases sooner, and discards more.
    DATABASE_GROWTH: u64 = 4, from 2, to 16;
    /// With more clocks none is built, since the few that they could cover tell next to nothing.
    MAX_CLOCKS_FOR_DATABASES: usize = 512, from 64, to 4096;
    /// The search for the fewest runs of one start. It must cover seven plates of seven positions.
    FEWEST_RUNS_WORK: u64 = 1 << 26, from 1 << 26, to 1 << 30;
    /// What the width of its beam is chosen for. More joins more runs, and delays every sequence.
    FEWEST_RUNS_BEAM_WORK: u64 = 1 << 19, from 1 << 15, to 1 << 23;
    /// The same trade for its other methods, on a part that is no small lock.
    FEWEST_RUNS_BRIEF_WORK: u64 = 1 << 17, from 1 << 13, to 1 << 21;
}

// IDA* on tile puzzles. A patience is the work that the search must have done, as a multiple of what a
// table takes to build. Less guides sooner, and builds more that the search would have done without.
tunables! {
    /// For pattern databases.
    TILE_DATABASE_PATIENCE: f64 = 0.5, from 0.25, to 8.0;
    /// The same for large ones, and while the present ones say no more than other bounds.
    LONG_DATABASE_PATIENCE: f64 = 4.0, from 1.0, to 64.0;
    /// The bytes from which they count as large. Less saves memory, and slows the longest searches.
    LARGE_TILE_DATABASES: u64 = 448 << 20, from 1 << 26, to 1 << 34;
    /// For the perimeter, counting only the work that it would have saved.
    PERIMETER_PATIENCE: f64 = 0.75, from 0.25, to 8.0;
    /// The work before symmetries are looked for and databases planned, where there is no gap.
    FIRST_TILE_DATABASE_WORK: u64 = 1 << 14, from 1 << 10, to 1 << 20;
    /// The databases at one time, where there is no gap. More see more tiles, and each is smaller.
    MAX_TILE_DATABASES: usize = 6, from 1, to 16;
    /// The look-ups in them for one state. More cut off more, and slow each node that survives.
    MAX_LOOKUPS: usize = 32, from 16, to 128;
    /// The symmetries from which those are chosen.
    MAX_SYMMETRIES: usize = 512, from 16, to 4096;
    /// The most work for finding them.
    SYMMETRY_WORK: u64 = 1 << 19, from 1 << 16, to 1 << 24;
    /// The sequences that the first automaton tries. More prune more, and slow easy starts.
    FIRST_AUTOMATON_TRIALS: u64 = 1 << 8, from 1 << 4, to 1 << 12;
    /// The same for the last. More prune more, and crowd the tables out of the cache.
    MAX_AUTOMATON_TRIALS: u64 = 1 << 15, from 1 << 12, to 1 << 17;
    /// The work of one task in a round. More has threads wait less often, and heeds a limit later.
    TASK_WORK: u64 = 1 << 14, from 1 << 10, to 1 << 18;
    /// The tasks of a round. More keep more threads busy, and go on longer after a solution is found.
    MAX_TASKS_PER_ROUND: u64 = 64, from 8, to 1024;
    /// The most that one move may cost as a multiple of another. Beyond it, each pass gains too little.
    MAX_PRICE_RATIO: u64 = 64, from 8, to 1024;
    /// The work that IDA* has to itself. Less ends an unsolvable start sooner, and slows easy ones.
    IDA_HEAD_START: u64 = 1 << 17, from 1 << 12, to 1 << 22;
    /// The moves from which on IDA* takes a graph for narrow, and leaves the table of states its larger share.
    IDA_NARROW_DEPTH: u64 = 1 << 10, from 1 << 7, to 1 << 16;
    /// Up to so many arrangements, the search with a table of states may well finish.
    FEASIBLE_ARRANGEMENTS: f64 = 1e8, from 1e6, to 1e10;
    /// There, IDA* gets so many times its work. More helps where the heuristic is good.
    IDA_SHARES_FEASIBLE: u64 = 2, from 1, to 16;
    /// The same with more arrangements, where the table helps only if few of them can be reached.
    IDA_SHARES: u64 = 32, from 8, to 256;
    /// The most that the table gets there, if the start is known to be solvable.
    MAX_STATE_TABLE_WORK: u64 = 1 << 20, from 1 << 16, to 1 << 26;
}

// Group theory. More of each decides larger puzzles, and is lost on those that are larger still.
tunables! {
    /// The stabiliser chain, once for all starts.
    CHAIN_WORK: u64 = 1 << 25, from 1 << 20, to 1 << 30;
    /// Backtracking through it for one start, where faces repeat.
    MEMBERSHIP_WORK: u64 = 1 << 20, from 1 << 16, to 1 << 26;
    /// The same in counting the solvable states without `--full`.
    QUICK_COUNT_WORK: u64 = 1 << 25, from 1 << 20, to 1 << 30;
}

// The search for some solution, beside the engines.
tunables! {
    /// The engines work so many times as much as it does, until it has a solution. Less has one sooner.
    WORK_PER_FIRST_SOLUTION: u64 = 12, from 2, to 64;
    /// The same from then on.
    WORK_PER_IMPROVEMENT: u64 = 32, from 4, to 256;
    /// The work of its first attempt. Starts that the engines solve before it has earned that never pay for it.
    FIRST_ATTEMPT: u64 = 1 << 18, from 1 << 14, to 1 << 22;
    /// That of its last.
    MAX_ATTEMPT: u64 = 1 << 27, from 1 << 22, to 1 << 32;
    /// The part of a time limit after which it takes over. Less gives cheaper solutions, and delays more proofs.
    SPRINT_START: f64 = 0.3, from 0.05, to 0.9;
    /// The most that it then takes of the time that is left.
    SPRINT_LENGTH: f64 = 0.8, from 0.1, to 0.95;
    /// It hands back after so many attempts in a row that find nothing cheaper.
    MAX_IDLE_ATTEMPTS: u32 = 3, from 1, to 8;
    /// The shares of an attempt for the method that has done best. One that is far behind has 1.
    SCOUT_LEADER_SHARES: u64 = 32, from 4, to 256;
    /// Those of a method that is a little behind.
    SCOUT_RIVAL_SHARES: u64 = 3, from 1, to 4;
    /// From attempts of this size on, a chain of subgroups is worth looking for.
    WORK_BEFORE_SUBGROUPS: u64 = 1 << 20, from 1 << 16, to 1 << 24;
    /// What the search for a chain of subgroups may take.
    SUBGROUPS_WORK: u64 = 1 << 23, from 1 << 20, to 1 << 28;
    /// About the most that a beam holds at once.
    MAX_BEAM_BYTES: u64 = 1 << 25, from 1 << 20, to 1 << 30;
}

// What `analyze` may do without `--full`. More of each determines more, and takes longer.
tunables! {
    /// The nodes of the state graph.
    QUICK_GRAPH_NODES: usize = 1 << 21, from 1 << 16, to 1 << 26;
    /// The arrangements of tiles, which take two bits each.
    QUICK_RANKED_STATES: u64 = 1 << 27, from 1 << 20, to 1 << 32;
    /// The work on the edges of either.
    QUICK_GRAPH_WORK: u64 = 1 << 29, from 1 << 24, to 1 << 32;
    /// The work on classes of switches.
    QUICK_CLASS_WORK: f64 = (1 << 25) as f64, from 1e6, to 1e9;
    /// The work on integer programs for the worst case.
    QUICK_PROGRAM_WORK: u64 = 5 << 24, from 1 << 22, to 1 << 30;
    /// The work of listing quiet patterns, and of listing invariants.
    QUICK_BASIS_WORK: u64 = 1 << 26, from 1 << 22, to 1 << 30;
    /// The nodes that one start may reach, in the search for dead ends.
    QUICK_DEAD_END_NODES: usize = 1 << 20, from 1 << 16, to 1 << 24;
    /// The work of that search, for all starts together.
    QUICK_DEAD_END_WORK: u64 = 1 << 27, from 1 << 22, to 1 << 30;
}

// The chance of random play.
tunables! {
    /// The situations that an exact chance may go through without `--full`. More is exact more often, and slower.
    QUICK_CHAIN_NODES: usize = 1 << 20, from 1 << 14, to 1 << 24;
    /// The work on them, for all starts of one target, with the same trade.
    QUICK_CHAIN_WORK: u64 = 1 << 28, from 1 << 22, to 1 << 32;
    /// The presses of all games in the sample of one start. Four times as many halve the margin.
    SAMPLE_PRESSES: u64 = 1 << 23, from 1 << 18, to 1 << 30;
    /// With `--full` it has so many times more.
    FULL_SAMPLE_FACTOR: u64 = 64, from 1, to 1024;
    /// The fewest games, however long they are. Fewer end sooner, and the margin is less reliable.
    MIN_SAMPLE_GAMES: u64 = 400, from 100, to 10_000;
}

// The worst case.
tunables! {
    /// Up to this much work, a block's classes are listed. More saves setting up an integer program.
    WORST_CASE_SMALL_BLOCK: f64 = (1 << 16) as f64, from 1e3, to 1e7;
    /// The first round of the two methods for that program. More restarts less, and delays the right one.
    WORST_CASE_FIRST_ROUND: u64 = 1 << 20, from 1 << 16, to 1 << 24;
    /// From round to round, with the same trade.
    WORST_CASE_GROWTH: u64 = 8, from 2, to 16;
    /// The shares of the search over balances or cosets. Branch and bound has one: it is slower, and ends less often.
    WORST_CASE_SEARCH_SHARES: u64 = 32, from 1, to 128;
    /// Neither is tried on a block with more quiet patterns. More spends the budget where they seldom end.
    WORST_CASE_MAX_PATTERNS: f64 = 125.0, from 16.0, to 256.0;
    /// The same for a switch's period.
    WORST_CASE_MAX_PERIOD: u64 = 32, from 2, to 128;
}

// The greedy player.
tunables! {
    /// The plain search of ties by each measure, before a board is split into regions. More delays large boards.
    GREED_FIRST_LOOK: u64 = 1 << 16, from 1 << 12, to 1 << 22;
    /// All that search for one candidate of `generate` or `design`. More keeps more candidates, and waits longer.
    GREED_WORK_PER_START: u64 = 1 << 23, from 1 << 18, to 1 << 28;
    /// After so many candidates in a row that it leaves undecided, `generate` gives up. More finds rarer levels.
    MAX_UNDECIDED_IN_A_ROW: usize = 64, from 4, to 1024;
}

// Designing a wiring.
tunables! {
    /// All of a search that has no time limit. More finds rarer designs, and gives up later.
    DESIGN_WORK: u64 = 1 << 28, from 1 << 24, to 1 << 34;
    /// What setting up a solve or an analysis is charged. Too little makes small briefs give up late.
    DESIGN_WORK_PER_SETUP: u64 = 1 << 10, from 1 << 8, to 1 << 14;
    /// The analysis of one wiring. More reaches the worst case of larger puzzles, and tries fewer wirings.
    DESIGN_SURVEY_WORK: u64 = 1 << 27, from 1 << 20, to 1 << 30;
    /// The rounds of the engines that one start may take after the first. More keeps harder starts.
    DESIGN_SOLVE_ROUNDS: usize = 1, from 1, to 8;
    /// The starts that are tried for a case on one wiring. More gives up on good wirings less, and on bad ones later.
    DESIGN_STARTS: usize = 24, from 4, to 1024;
    /// Up to so many states, all starts are listed, and tried where that may prove something.
    DESIGN_SMALL_GRAPH: f64 = (1 << 12) as f64, from 1e2, to 1e5;
    /// They are listed up to so many where playing backwards may miss. More finds rarer starts, on fewer wirings.
    DESIGN_LARGE_GRAPH: f64 = (1 << 17) as f64, from 1e4, to 1e7;
    /// Up to so many wirings, all are tried. More shows more briefs impossible, and delays local search.
    DESIGN_MAX_LISTED: usize = 1 << 16, from 1 << 10, to 1 << 24;
    /// Up to so many possible switches are put into one puzzle, to see what none of them can do.
    DESIGN_MAX_CANDIDATES: usize = 1 << 10, from 1 << 6, to 1 << 14;
    /// The wirings without progress, for each switch, after which the search begins afresh.
    DESIGN_STALL: u64 = 24, from 2, to 1024;
    /// It takes one in so many steps downhill. Fewer climbs faster, and sticks more.
    DESIGN_WORSE_ODDS: u32 = 32, from 4, to 1024;
    /// The wirings without a gain after which a design's blemishes are put up with.
    DESIGN_POLISH_TRIES: u64 = 200, from 1, to 10_000;
    /// The same for a higher worst case.
    DESIGN_MAXIMISE_TRIES: u64 = 5000, from 100, to 1_000_000;
    /// The steps of one run of fitting wires to starts. More fits more starts at once, and holds up other wirings.
    PLANT_STEPS: usize = 1 << 12, from 1 << 8, to 1 << 20;
    /// After so many runs in a row that fail, it plants other counts.
    PLANT_RUNS: u32 = 32, from 1, to 1024;
    /// It takes one in so many steps that break one more equation. Fewer settles sooner, and sticks more.
    PLANT_ODDS: u32 = 16, from 2, to 256;
}

// Comparing two puzzles.
tunables! {
    /// What each stage may spend on rules that are written differently. More proves more of them equal.
    DIFF_JUDGING_WORK: usize = 1 << 26, from 1 << 22, to 1 << 30;
    /// Two rules are played in all states of the clocks that they read, if those are at most so many.
    DIFF_PLAYED_STATES: usize = 1 << 18, from 1 << 12, to 1 << 22;
    /// Else in a sample of so many. More finds rarer differences, and leaves less work for other rules.
    DIFF_SAMPLED_STATES: usize = 1 << 10, from 1 << 6, to 1 << 14;
    /// The patterns and parts that a formula may be written out as. More narrows down which clocks it reads.
    DIFF_EXPANDED_SIZE: u64 = 1 << 10, from 1 << 6, to 1 << 14;
    /// What all levels of one file may take without `--full`.
    DIFF_SOLVING_WORK: u64 = 1 << 27, from 1 << 24, to 1 << 30;
    /// So many changed clocks, and switches, are put into words. More takes memory for what nobody reads.
    MAX_DETAILED_CHANGES: usize = 1 << 12, from 1 << 8, to 1 << 16;
}

// Making levels.
tunables! {
    /// A graph of at most so many nodes is listed at once. More draws evenly from more puzzles, and starts slower.
    GENERATE_SMALL_GRAPH: f64 = (1 << 16) as f64, from 1e3, to 1e7;
    /// A graph of more is listed only where nothing else is known to end. More gives up less, and takes memory.
    GENERATE_LARGE_GRAPH: f64 = (1 << 27) as f64, from 1e6, to 2e9;
    /// The longest histogram that is worked out to learn how many levels exist. More spares futile searches.
    GENERATE_MAX_HISTOGRAM: u64 = 1 << 11, from 1 << 8, to 1 << 16;
    /// How many candidates in a row may fail where each takes a search. More finds rarer levels, and gives up later.
    MAX_FAILED_SEARCHES: usize = 200, from 20, to 10_000;
    /// The same for states that turn out solvable, where unsolvable ones are wanted.
    MAX_SOLVABLE_IN_A_ROW: usize = 1 << 16, from 1 << 10, to 1 << 22;
    /// What those may take if they are too many to try. No search is cut short, since a proof may need it all.
    MAX_SOLVABLE_WORK: u64 = 1 << 25, from 1 << 22, to 1 << 30;
    /// After so many tries without a higher cost, a climb backs off. Fewer leaves good starts too soon.
    CLIMB_TRIES: usize = 24, from 4, to 256;
    /// How many switches it then releases. More escapes dead ends, and loses height.
    CLIMB_BACK_OFF: usize = 4, from 1, to 16;
    /// The steps back that one walk tries, for each clock and switch. More reaches higher costs.
    WALK_TRIES_PER_ITEM: usize = 32, from 4, to 256;
}
