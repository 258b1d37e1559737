//! How many values fall into each of some equal ranges.

use super::{Bars, extremes, figure, finest_step, round_step, with_thousands};

const MOST_RANGES: f64 = 15.0;

impl Bars {
    /// A range holds its lower end, and not its upper. Whole numbers that lie close get a bar each.
    pub fn histogram(title: String, values: &[f64]) -> Self {
        let (low, high) = extremes(values.iter().copied());
        let finest = finest_step(values.iter().copied());
        // Finer steps than a float has at this size would never add up.
        let rough = ((high - low) / MOST_RANGES).max(high.abs().max(low.abs()) * 1e-12);
        let step = round_step(rough.max(finest));
        let bars = if low == high {
            vec![(figure(low), values.len() as f64)]
        } else {
            // 0.3 / 0.1 comes out just below 3.
            let range_of = |value: f64| (value / step + 1e-9).floor();
            let first = range_of(low);
            let mut counts = vec![0.0; (range_of(high) - first) as usize + 1];
            values.iter().for_each(|&value| counts[(range_of(value) - first) as usize] += 1.0);
            let labels = (0..).map(|at| label((first + f64::from(at)) * step, step, finest == 1.0));
            labels.zip(counts).collect()
        };
        Self { title, axis_label: "count", bars }
    }
}

fn label(from: f64, step: f64, is_whole: bool) -> String {
    let places = (-step.log10().floor()).max(0.0) as usize;
    let edge = |value: f64| match places > 12 || value.abs() >= 1e15 {
        true => figure(value),
        false => with_thousands(&format!("{:.places$}", value + 0.0)),
    };
    match is_whole {
        true if step == 1.0 => edge(from),
        true => format!("{} to {}", edge(from), edge(from + step - 1.0)),
        false => format!("{} to under {}", edge(from), edge(from + step)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bars(values: &[f64]) -> Vec<String> {
        let bars = Bars::histogram(String::new(), values).bars;
        let filled = bars.iter().filter(|(_, count)| *count > 0.0);
        filled.map(|(label, count)| format!("{label}: {count}")).collect()
    }

    #[test]
    fn every_value_is_in_the_range_that_names_it() {
        assert_eq!(bars(&[1.0, 2.0, 2.0, 3.0]), ["1: 1", "2: 2", "3: 1"]);
        assert_eq!(bars(&[-1.0, 0.0, 9.0, 100.0]), ["-10 to -1: 1", "0 to 9: 2", "100 to 109: 1"]);
        assert_eq!(
            bars(&[0.0, 0.3, 1.25]),
            ["0.0 to under 0.1: 1", "0.3 to under 0.4: 1", "1.2 to under 1.3: 1"]
        );
        assert_eq!(bars(&[2.5, 2.5]), ["2.50: 2"]);
        assert_eq!(bars(&[-1e100, 1e100]).len(), 2);
    }
}
