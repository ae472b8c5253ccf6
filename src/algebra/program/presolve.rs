//! Simplifying a program, and splitting it into components that share no row.

use num_integer::Integer;
use petgraph::unionfind::UnionFind;

use super::model::{Interval, Program, Row, span};
use super::propagate::Columns;

/// What is left of a program. Its least cost is `settled_cost` plus that of each component.
pub(super) struct Presolved {
    /// The final value of each variable that is in no component.
    pub values: Vec<i64>,
    pub settled_cost: i128,
    /// Each with the indices that its variables have in the whole program.
    pub components: Vec<(Vec<usize>, Program)>,
}

/// `None` if the program plainly has no point.
pub(super) fn presolve(program: &Program) -> Option<Presolved> {
    let mut bounds = program.bounds.clone();
    if bounds.iter().any(|interval| interval.low > interval.high)
        || !Columns::new(program).propagate(program, &mut bounds)
    {
        return None;
    }
    let mut rows = Vec::new();
    for row in &program.rows {
        let row = in_lowest_terms(row, &bounds);
        let (least, most) = span(&row.terms, &bounds);
        if row.low.max(least) > row.high.min(most) {
            return None;
        }
        // Any other row holds wherever the bounds do.
        if row.low > least || row.high < most {
            rows.push(row);
        }
    }

    let mut sets = UnionFind::new(bounds.len());
    let mut is_in_row = vec![false; bounds.len()];
    for row in &rows {
        for &(variable, _) in &row.terms {
            sets.union(row.terms[0].0, variable);
            is_in_row[variable] = true;
        }
    }
    let roots = sets.into_labeling();
    // A variable that is in no row is free to take its cheapest value.
    let mut values = program.cheapest_corner(&bounds);
    let mut components: Vec<(Vec<usize>, Program)> = Vec::new();
    let mut component_of_root = vec![usize::MAX; bounds.len()];
    let mut new_index = vec![0; bounds.len()];
    for variable in (0..bounds.len()).filter(|&variable| is_in_row[variable]) {
        let component = &mut component_of_root[roots[variable]];
        if *component == usize::MAX {
            *component = components.len();
            components.push(Default::default());
        }
        let (variables, part) = &mut components[*component];
        variables.push(variable);
        new_index[variable] = part.variable(bounds[variable].low..=bounds[variable].high, program.costs[variable]);
        values[variable] = 0;
    }
    for mut row in rows {
        let component = component_of_root[roots[row.terms[0].0]];
        row.terms.iter_mut().for_each(|(variable, _)| *variable = new_index[*variable]);
        components[component].1.rows.push(row);
    }
    Some(Presolved { settled_cost: program.cost_of(&values), values, components })
}

/// The row without its fixed variables, and divided by the common divisor of the others.
pub(super) fn in_lowest_terms(row: &Row, bounds: &[Interval]) -> Row {
    let mut terms = Vec::with_capacity(row.terms.len());
    let mut fixed = 0;
    let mut divisor = 0;
    for &(variable, coefficient) in &row.terms {
        if bounds[variable].is_fixed() {
            fixed += i128::from(coefficient) * i128::from(bounds[variable].low);
        } else {
            terms.push((variable, coefficient));
            divisor = coefficient.gcd(&divisor);
        }
    }
    let (low, high) = (row.low - fixed, row.high - fixed);
    if divisor <= 1 {
        return Row { terms, low, high };
    }
    terms.iter_mut().for_each(|(_, coefficient)| *coefficient /= divisor);
    let divisor = i128::from(divisor);
    Row { terms, low: Integer::div_ceil(&low, &divisor), high: Integer::div_floor(&high, &divisor) }
}
