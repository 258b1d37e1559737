//! Charts as SVG files.

use super::{Axis, Bars, Curve, figure, fitted};
use crate::report::escaped;

const TOP: f64 = 56.0;
const FOOT: f64 = 64.0;
/// A generous width for one character of a label.
const LETTER: f64 = 7.5;
const BAR_PITCH: f64 = 28.0;
const LEAST_FOR_BARS: f64 = 90.0;
const LEGEND_PITCH: f64 = 20.0;

const INK: &str = "#24292f";
const GRID: &str = "#e1e4e8";
const GAIN: &str = "#1a7f5a";
const LOSS: &str = "#c93c37";
const LINES: [&str; 7] = [LOSS, "#d9730d", "#a68a00", GAIN, "#1683a8", "#3b55c4", "#8250df"];

type Point = (f64, f64);

/// A drawing in progress.
struct Svg(String);

impl Svg {
    fn new(title: &str, width: f64, height: f64) -> Self {
        // A long title gets smaller letters.
        let size = (18.0 * width / (1.5 * room_for([title.to_owned()].into_iter()))).min(18.0);
        let title = escaped(title);
        Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13" fill="{INK}">
<title>{title}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="50%" y="30" text-anchor="middle" font-size="{size:.1}" font-weight="bold">{title}</text>
"#
        ))
    }

    fn add(&mut self, element: String) {
        self.0.extend([element.as_str(), "\n"]);
    }

    fn line(&mut self, (x1, y1): Point, (x2, y2): Point, colour: &str) {
        self.add(format!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}"/>"#));
    }

    /// Text whose middle is level with `y`. `anchor` is `start`, `middle` or `end`.
    fn text(&mut self, (x, y): Point, anchor: &str, text: &str) {
        let y = y + 4.5;
        let text = escaped(text);
        self.add(format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#));
    }

    fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn room_for(labels: impl Iterator<Item = String>) -> f64 {
    use unicode_width::UnicodeWidthStr;
    labels.map(|label| label.width()).max().unwrap_or(0) as f64 * LETTER
}

fn grid_colour(tick: f64) -> &'static str {
    if tick == 0.0 { INK } else { GRID }
}

impl Curve {
    pub(super) fn to_svg(&self, width: f64) -> String {
        let height = 180.0 + 0.325 * width;
        let axis = self.axis(8.0);
        let legend = self.legend();
        let left = 48.0 + room_for(axis.ticks().map(figure));
        let right = width - 32.0;
        let bottom = height - FOOT;
        let count = self.steps() as f64;
        let x = |index: f64| left + index / count * (right - left);
        let y = |value: f64| bottom - axis.place(value) * (bottom - TOP);

        let mut svg = Svg::new(&self.title, width, height + LEGEND_PITCH * legend.len() as f64);
        for tick in axis.ticks() {
            svg.line((left, y(tick)), (right, y(tick)), grid_colour(tick));
            svg.text((left - 8.0, y(tick)), "end", &figure(tick));
        }
        let steps = Axis::spanning([0.0, count].into_iter(), (width / 80.0).floor());
        for tick in steps.ticks().filter(|it| self.is_counted && *it <= count) {
            svg.line((x(tick), bottom), (x(tick), bottom + 5.0), INK);
            svg.text((x(tick), bottom + 16.0), "middle", &figure(tick));
        }
        svg.line((left, TOP), (left, bottom), INK);
        let foot = bottom + if self.is_counted { 42.0 } else { 16.0 };
        svg.text((left, foot), "start", &fitted(&self.ends[0], 30));
        svg.text(((left + right) / 2.0, foot), "middle", self.x_label);
        svg.text((right, foot), "end", &fitted(&self.ends[1], 30));
        svg.add(format!(
            r#"<text transform="translate(24 {}) rotate(-90)" text-anchor="middle">{}</text>"#,
            (TOP + bottom) / 2.0,
            escaped(self.y_label)
        ));

        let point = |index: f64, value: f64| format!("{:.1},{:.1}", x(index), y(value));
        let slices = width as usize;
        for (line, (name, values)) in self.lines.iter().enumerate() {
            let points: Vec<String> = if self.steps() < 2 * slices {
                (0..).zip(values).map(|(index, &value)| point(f64::from(index), value)).collect()
            } else {
                let middle = |slice: usize| (slice as f64 + 0.5) / slices as f64 * count;
                let ends = |(slice, (low, high))| [low, high].map(|it| point(middle(slice), it));
                self.envelope(values, slices).enumerate().flat_map(ends).collect()
            };
            let by_end = if values.last().is_some_and(|last| *last < 0.0) { LOSS } else { GAIN };
            let colour = if name.is_empty() { by_end } else { LINES[Self::band(line)] };
            svg.add(format!(
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round"/>"#,
                points.join(" ")
            ));
        }
        for (row, (line, words)) in legend.iter().enumerate() {
            let y = height - 20.0 + LEGEND_PITCH * row as f64;
            svg.add(format!(
                r#"<rect x="{left:.1}" y="{:.1}" width="24" height="4" fill="{}"/>"#,
                y - 2.0,
                LINES[Self::band(*line)]
            ));
            svg.text((left + 32.0, y), "start", words);
        }
        svg.finish()
    }
}

impl Bars {
    pub(super) fn to_svg(&self, width: f64) -> String {
        let values = || self.bars.iter().map(|(_, value)| *value);
        let axis = Axis::spanning(values().chain([0.0]), (width / 160.0).floor());
        let right = width - 48.0 - room_for(values().map(figure));
        // On a phone, long labels give way to the bars.
        let letters = ((right - 40.0 - LEAST_FOR_BARS) / LETTER).clamp(8.0, 30.0) as usize;
        let labels = || self.bars.iter().map(|(label, _)| fitted(label, letters));
        let left = 40.0 + room_for(labels());
        let bottom = TOP + BAR_PITCH * self.bars.len() as f64;
        let x = |value: f64| left + axis.place(value) * (right - left);

        let mut svg = Svg::new(&self.title, width, bottom + FOOT);
        let gaps = axis.ticks().count() as f64 - 1.0;
        let is_crowded = gaps * room_for(axis.ticks().map(figure)) > right - left;
        for tick in axis.ticks() {
            svg.line((x(tick), TOP), (x(tick), bottom + 5.0), grid_colour(tick));
            if tick == 0.0 || !is_crowded {
                svg.text((x(tick), bottom + 16.0), "middle", &figure(tick));
            }
        }
        svg.line((left, bottom), (right, bottom), INK);
        svg.text(((left + right) / 2.0, bottom + 42.0), "middle", self.axis_label);
        for (row, (label, value)) in labels().zip(values()).enumerate() {
            let middle = TOP + BAR_PITCH * (row as f64 + 0.5);
            svg.text((left - 12.0, middle), "end", &label);
            svg.text((width - 24.0, middle), "end", &figure(value));
            svg.add(format!(
                r#"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="18" fill="{}"/>"#,
                x(value.min(0.0)),
                middle - 9.0,
                (x(value) - x(0.0)).abs(),
                if value < 0.0 { LOSS } else { GAIN }
            ));
        }
        svg.finish()
    }
}
