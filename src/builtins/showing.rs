//! Tables and charts of a script's own data.

use std::path::Path;

use rhai::{Array, Dynamic};

use super::errors::Raised;
use super::given::Given;
use super::ordering::compare;
use super::{Call, CallResult, builtins, describe, notation};
use crate::guard;
use crate::report::chart::{Bars, Chart, Curve, LARGEST, WIDE};
use crate::report::{Block, Document};

const OPTIONS: &[&[&str]] = &[&["kind", "title"]];

builtins! {
    /// Prints the value as the prompt does, but uncut. A list of records is a table, of the columns
    /// given if any are.
    show("value", "columns?"), in_lisp: TakesAsIs;
    > r#"show([#{player: "Ann", won: 60}], ["won", "player"])"#
    > r#"(show [{:player "Ann" :won 60}] [:won :player])"# = ""
    |call| {
        let view = call.shell()?.view(call.given(0).value, call.column_names(1)?.as_deref());
        if let Some(text) = view.map_err(Raised)? {
            call.context.show(&text)?;
        }
        Ok(Dynamic::UNIT)
    };

    /// Draws a list of numbers, a map of labels to numbers, or a list of [label, number] pairs,
    /// which keep their order. The options are a `title` and a `kind`: "line", "bar" or
    /// "histogram".
    chart("data", "options?"), keys: OPTIONS, in_lisp: TakesNames;
    > r#"chart([1, 5, 3], #{title: "Form"})"# > r#"(chart [1 5 3] {:title "Form"})"# = ""
    |call| call.draw(chart(call, 0)?);

    /// Writes the drawing of `chart` to an SVG file, and gives the file's name.
    save_chart("file", "data", "options?"), keys: OPTIONS, in_lisp: TakesNames;
    > r#"save_chart("bids.svg", #{pass: 7, bid: 3})"#
    > r#"(save-chart "bids.svg" {:pass 7 :bid 3})"# = r#""bids.svg""#
    |call| call.save_chart(&call.given(0).text()?, || chart(call, 1));
}

impl Call<'_> {
    pub(super) fn draw(&self, chart: Chart) -> CallResult {
        self.context.present(&Document { blocks: vec![Block::Chart(chart)] })?;
        Ok(Dynamic::UNIT)
    }

    pub(super) fn save_chart(
        &self,
        file: &str,
        chart: impl FnOnce() -> CallResult<Chart>,
    ) -> CallResult {
        if Path::new(file).extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
            return Err(format!("a chart is saved as SVG, so {file:?} should end in .svg").into());
        }
        self.save_file(file, &chart()?.to_svg(WIDE))?;
        Ok(file.into())
    }
}

/// The chart of the argument at `index`, with the options that follow it.
fn chart(call: &Call, index: usize) -> CallResult<Chart> {
    let (labels, values) = points(call, index)?;
    let options = call.given(index + 1).keyed()?;
    let title =
        options.get("title").maybe(Given::label)?.unwrap_or_default().replace(['\n', '\t'], " ");
    let label =
        |at: usize| labels.as_ref().map_or_else(|| (at + 1).to_string(), |it| it[at].clone());
    let kind = options.get("kind");
    let usual = if labels.is_some() { "bar" } else { "line" };
    Ok(match kind.maybe(Given::label)?.as_deref().unwrap_or(usual) {
        "histogram" => Chart::Bars(Bars::histogram(title, &values)),
        "bar" => {
            let bars = (0..values.len()).map(label).zip(values).collect();
            Chart::Bars(Bars { title, axis_label: "", bars })
        }
        "line" => {
            let ends = [0, values.len() - 1].map(label);
            let values = if let [only] = values[..] { vec![only; 2] } else { values };
            Chart::Curve(Curve { title, x_label: "", y_label: "", ends, is_counted: false, values })
        }
        _ => return Err(kind.wrong("\"line\", \"bar\" or \"histogram\"")),
    })
}

/// The labels, if there are any, and at least one number.
fn points(call: &Call, index: usize) -> CallResult<(Option<Vec<String>>, Vec<f64>)> {
    let data = call.given(index).value;
    let (labels, items): (Option<Vec<String>>, Array) = if let Ok(map) = data.as_map_ref() {
        let mut entries: Vec<_> =
            map.iter().map(|(key, it)| (key.to_string(), it.clone())).collect();
        // As text, 10 would come before 9.
        if map.keys().all(|key| key.parse::<f64>().is_ok()) {
            let number = |key: &str| key.parse::<f64>().unwrap_or_default();
            entries.sort_by(|a, b| number(&a.0).total_cmp(&number(&b.0)));
        }
        let (labels, items) = entries.into_iter().unzip();
        (Some(labels), items)
    } else if let Ok(items) = data.as_array_ref() {
        let pair = |item: &Dynamic| match &item.as_array_ref().ok()?[..] {
            [label, value] if label.is_unit() => Some(("(none)".to_owned(), value.clone())),
            [label, value] => Some((notation::plain(call.rhai, label), value.clone())),
            _ => None,
        };
        let pairs = items.iter().map(pair).collect::<Option<(Vec<_>, Vec<_>)>>();
        pairs.map_or_else(|| (None, items.clone()), |(labels, items)| (Some(labels), items))
    } else if data.is_unit() || notation::range(data).is_some() {
        (None, call.given(index).ints()?.into_iter().map(Dynamic::from).collect())
    } else {
        return Err(call.given(index).wrong("a list of numbers, or a map of labels to numbers"));
    };
    if items.is_empty() {
        return Err("there is nothing to draw: the data is empty".into());
    }
    let mut in_currency = None;
    let mut values = Vec::with_capacity(items.len());
    for (place, item) in items.iter().enumerate() {
        guard::check()?;
        let number = notation::number(call.rhai, item).filter(|number| number.abs() <= LARGEST);
        values.push(number.ok_or_else(|| match &labels {
            Some(labels) => {
                let found = describe(call.rhai.engine(), item);
                format!(
                    "the value of {:?} must be a finite number, but it is {found}",
                    labels[place]
                )
                .into()
            }
            None => call.given(index).item(place, item).wrong("a finite number"),
        })?);
        // Amounts in different currencies refuse to be compared, and so to share an axis.
        if item.read_lock::<crate::track::Money>().is_some_and(|money| money.currency.is_some()) {
            compare(call.rhai, in_currency.get_or_insert(item), item)?;
        }
    }
    Ok((labels, values))
}
