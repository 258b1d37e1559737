//! Two kinds of chart, each drawn as text or as SVG.

mod histogram;
mod svg;
mod text;

use unicode_width::UnicodeWidthChar;

use super::{Text, with_thousands};

/// The usual width of an SVG chart, and one that suits a phone.
pub const WIDE: f64 = 800.0;
pub const NARROW: f64 = 380.0;
/// No value may be further from zero, or an axis could not be worked out.
pub const LARGEST: f64 = 1e100;

#[derive(Debug, Clone, PartialEq)]
pub enum Chart {
    Curve(Curve),
    Bars(Bars),
}

impl Chart {
    /// At most `width` columns wide, where that can be done.
    pub fn to_text(&self, width: usize) -> Text {
        match self {
            Self::Curve(curve) => curve.to_text(width),
            Self::Bars(bars) => bars.to_text(width),
        }
    }

    pub fn to_svg(&self, width: f64) -> String {
        match self {
            Self::Curve(curve) => curve.to_svg(width),
            Self::Bars(bars) => bars.to_svg(width),
        }
    }
}

/// Lines through evenly spaced values.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Curve {
    pub title: String,
    pub x_label: &'static str,
    pub y_label: &'static str,
    /// What the left and right ends are called.
    pub ends: [String; 2],
    /// Whether the axis also counts the steps from the left end.
    pub is_counted: bool,
    /// Whether the axis of the values reaches to zero.
    pub has_zero: bool,
    /// Each with its name for the legend, unless it is the only one, and at least one value.
    pub lines: Vec<(String, Vec<f64>)>,
}

/// A horizontal bar for each label.
#[derive(Debug, Clone, PartialEq)]
pub struct Bars {
    pub title: String,
    pub axis_label: &'static str,
    pub bars: Vec<(String, f64)>,
}

/// A range that holds some values, and begins and ends at round numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Axis {
    step: f64,
    /// In steps from zero.
    first: i64,
    last: i64,
}

impl Axis {
    /// Divided into about `parts` steps. Whole values get whole steps.
    fn spanning(values: impl Iterator<Item = f64> + Clone, parts: f64) -> Self {
        let finest = finest_step(values.clone());
        let (low, high) = extremes(values);
        // Finer steps could not be told apart in their labels.
        let legible = (high.abs().min(1.0) / 100.0).max(high.abs() / 1e12);
        let step = round_step(((high - low) / parts).max(finest).max(legible));
        let first = (low / step).floor() as i64;
        Self { step, first, last: ((high / step).ceil() as i64).max(first + 1) }
    }

    fn steps(self) -> usize {
        (self.last - self.first) as usize
    }

    fn ticks(self) -> impl DoubleEndedIterator<Item = f64> {
        (self.first..=self.last).map(move |tick| tick as f64 * self.step)
    }

    /// Where `value` lies, from 0 at the low end to 1 at the high end.
    fn place(self, value: f64) -> f64 {
        (value / self.step - self.first as f64) / self.steps() as f64
    }
}

/// The lowest and the highest value.
fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)))
}

fn finest_step(mut values: impl Iterator<Item = f64>) -> f64 {
    if values.all(|value| value.fract() == 0.0) { 1.0 } else { 1.0 / LARGEST }
}

/// The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let magnitude = 10f64.powf(rough.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * magnitude >= rough);
    factor.unwrap_or(10.0) * magnitude
}

/// `1,250`, `-12.50` or `0.00125`.
fn figure(value: f64) -> String {
    let size = value.abs();
    if size != 0.0 && !(1e-6..1e15).contains(&size) {
        return format!("{value:.2e}");
    }
    // A small value keeps three digits that count.
    let places = if size == 0.0 { 2 } else { (2.0 - size.log10().floor()).max(2.0) as usize };
    let fixed = format!("{:.places$}", value + 0.0);
    let (cents, finer) = fixed.split_at(fixed.len() + 2 - places);
    let fixed = format!("{cents}{}", finer.trim_end_matches('0'));
    with_thousands(fixed.strip_suffix(".00").unwrap_or(&fixed))
}

/// A label on one line of at most `width` columns, with no character that XML forbids.
fn fitted(label: &str, width: usize) -> String {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let label = super::printable(label).replace(is_unfit, " ");
    let mut used = 0;
    let overflow = label.char_indices().find(|(_, c)| {
        used += c.width().unwrap_or(0);
        used >= width
    });
    match overflow {
        Some((cut, _)) if used > width || label[cut..].chars().count() > 1 => {
            format!("{}…", &label[..cut])
        }
        _ => label,
    }
}

impl Curve {
    fn axis(&self, parts: f64) -> Axis {
        let values = self.lines.iter().flat_map(|(_, values)| values).copied();
        Axis::spanning(values.chain(self.has_zero.then_some(0.0)), parts)
    }

    /// Which of the rainbow's seven colours a named line has. A few lines get some that are far apart.
    fn band(line: usize) -> usize {
        [4, 0, 3, 6, 1, 5, 2][line % 7]
    }

    /// How many steps the longest line has.
    fn steps(&self) -> usize {
        self.lines.iter().map(|(_, values)| values.len() - 1).fold(1, usize::max)
    }

    /// The named lines, by their places, with their last values. The highest comes first, which
    /// tells them apart without colour.
    fn legend(&self) -> Vec<(usize, String)> {
        let named = self.lines.iter().enumerate().filter(|(_, (name, _))| !name.is_empty());
        let mut ends: Vec<_> =
            named.map(|(at, (name, values))| (at, name, values[values.len() - 1])).collect();
        ends.sort_by(|a, b| b.2.total_cmp(&a.2));
        let words = |name, end| format!("{}, ends at {}", fitted(name, 24), figure(end));
        ends.into_iter().map(|(at, name, end)| (at, words(name, end))).collect()
    }

    /// A line's lowest and highest value in each of `slices` equal stretches of the chart, so that
    /// no peak is lost however many values share a stretch.
    fn envelope(&self, values: &[f64], slices: usize) -> impl Iterator<Item = (f64, f64)> {
        let steps = self.steps();
        let last = values.len() - 1;
        let at = move |place: f64| {
            let [from, to] = [0, 1].map(|next| values[(place as usize + next).min(last)]);
            from + (to - from) * place.fract()
        };
        (0..slices).map_while(move |slice| {
            let [from, to] = [slice, slice + 1].map(|edge| (edge * steps) as f64 / slices as f64);
            let inside = values.get(from.ceil() as usize..=to as usize).unwrap_or_default();
            let span = [at(from)].into_iter().chain(inside.iter().copied()).chain([at(to)]);
            (from <= last as f64).then(|| extremes(span))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(values: &[f64]) -> Curve {
        let ends = ["first", "last"].map(String::from);
        Curve {
            title: "Profit".into(),
            x_label: "games",
            y_label: "sum",
            ends,
            is_counted: true,
            has_zero: true,
            lines: vec![(String::new(), values.into())],
        }
    }

    fn bars() -> Bars {
        let bars = [
            ("Loft", 300.0),
            ("<b>O'Neil & Co</b>\x1b\u{ffff}", -112.5),
            ("東京", 0.5),
            ("Even", 0.0),
        ];
        let bars = bars.map(|(label, value)| (label.to_owned(), value)).into();
        Bars { title: "Profit by venue".into(), axis_label: "profit", bars }
    }

    #[test]
    fn charts_as_text() {
        let curve = curve(&[0.0, 135.0, -125.0, 285.0, 240.0]);
        insta::assert_snapshot!(format!("{}\n\n{}", curve.to_text(50), bars().to_text(60)));
    }

    #[test]
    fn a_label_stays_text_in_svg() {
        let svg = bars().to_svg(WIDE);
        assert!(svg.contains("&lt;b&gt;O'Neil &amp; Co&lt;/b&gt;"), "{svg}");
        assert!(!svg.contains(['\x1b', '\u{ffff}']));
    }

    #[test]
    fn flat_tiny_and_huge_curves_fit_their_width() {
        for values in [[0.0, 0.0], [0.0, -0.01], [0.0, 9e12], [-LARGEST, LARGEST], [0.0, 1e-320]] {
            let text = curve(&values).to_text(40).to_string();
            assert!(text.lines().all(|line| line.chars().count() <= 40), "{text}");
            assert!(!curve(&values).to_svg(NARROW).contains("NaN"));
        }
    }

    #[test]
    fn a_small_figure_is_not_shown_as_zero() {
        let figures = [0.0, 1250.0, -12.5, 0.5, 0.125, 0.003, 2e-9, 1e20].map(figure);
        assert_eq!(
            figures,
            ["0", "1,250", "-12.50", "0.50", "0.125", "0.003", "2.00e-9", "1.00e20"]
        );
    }

    #[test]
    fn a_single_peak_among_many_values_is_kept() {
        let mut values = vec![0.0; 10_000];
        values[4321] = 7.0;
        assert!(curve(&values).envelope(&values, 30).any(|(_, high)| high == 7.0));
    }
}
