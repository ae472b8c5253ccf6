//! An integer program, and its text in the CPLEX LP format.

/// CPLEX reads at most 560 characters in a line.
const TERMS_PER_LINE: usize = 8;

/// GLPK takes a value within 10^-5 of an integer for that integer. Once the coefficients of a row
/// add up to this, such errors can add up to half a unit, and a wrong answer passes.
const LARGEST_SAFE_ROW: i128 = 50_000;
/// Solvers compare objectives and rows to about seven and nine digits.
const LARGEST_SAFE_COST: i128 = 1_000_000;
const LARGEST_SAFE_PRODUCT: i128 = 1_000_000_000;

#[derive(Clone, Copy)]
pub(super) struct Variable(usize);

/// A coefficient and its variable.
pub(super) type Term = (i128, Variable);

struct Declaration {
    name: String,
    least: i128,
    most: i128,
}

struct Constraint {
    name: String,
    terms: Vec<Term>,
    relation: &'static str,
    right: i128,
}

/// It minimises its objective, and all its variables are bounded integers.
#[derive(Default)]
pub(super) struct Program {
    variables: Vec<Declaration>,
    pub objective: Vec<Term>,
    constraints: Vec<Constraint>,
}

impl Program {
    pub fn variable(&mut self, name: String, least: i128, most: i128) -> Variable {
        self.variables.push(Declaration { name, least, most });
        Variable(self.variables.len() - 1)
    }

    /// `relation` is `<=`, `=` or `>=`.
    pub fn constrain(&mut self, name: String, terms: Vec<Term>, relation: &'static str, right: i128) {
        self.constraints.push(Constraint { name, terms, relation, right });
    }

    /// The least and the greatest value of a sum, by the bounds of its variables.
    pub fn range_of(&self, terms: &[Term]) -> (i128, i128) {
        let (mut least, mut most) = (0, 0);
        for &(factor, Variable(index)) in terms {
            let ends = [factor * self.variables[index].least, factor * self.variables[index].most];
            least += ends[0].min(ends[1]);
            most += ends[0].max(ends[1]);
        }
        (least, most)
    }

    /// Whether a solver that works in floating point may get a wrong optimum.
    pub fn is_past_tolerances(&self) -> bool {
        let is_risky = |constraint: &Constraint| {
            let (least, most) = self.range_of(&constraint.terms);
            let weight: i128 = constraint.terms.iter().map(|(factor, _)| factor.abs()).sum();
            weight >= LARGEST_SAFE_ROW || most - least >= LARGEST_SAFE_PRODUCT
        };
        self.constraints.iter().any(is_risky) || self.objective.iter().any(|&(cost, _)| cost >= LARGEST_SAFE_COST)
    }

    pub fn into_text(mut self) -> String {
        // GLPK refuses a model that has no constraint or no variable.
        if self.constraints.is_empty() || self.variables.is_empty() {
            let zero = self.variable("zero".into(), 0, 0);
            self.constrain("nothing".into(), vec![(1, zero)], "=", 0);
        }
        let mut text = format!("Minimize\n cost: {}\nSubject To\n", self.sum(&self.objective));
        for Constraint { name, terms, relation, right } in &self.constraints {
            text += &format!(" {name}: {} {relation} {right}\n", self.sum(terms));
        }
        text += "Bounds\n";
        for Declaration { name, least, most } in &self.variables {
            text += &format!(" {least} <= {name} <= {most}\n");
        }
        let names: Vec<String> = self.variables.into_iter().map(|variable| variable.name).collect();
        text + &format!("General\n {}\nEnd\n", in_lines(&names))
    }

    fn sum(&self, terms: &[Term]) -> String {
        let mut written = Vec::new();
        for &(factor, Variable(index)) in terms.iter().filter(|(factor, _)| *factor != 0) {
            let sign = if factor < 0 { '-' } else { '+' };
            written.push(format!("{sign} {} {}", factor.abs(), self.variables[index].name));
        }
        // The format has no empty sum.
        if written.is_empty() { format!("0 {}", self.variables[0].name) } else { in_lines(&written) }
    }
}

fn in_lines(words: &[String]) -> String {
    words.chunks(TERMS_PER_LINE).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n  ")
}
