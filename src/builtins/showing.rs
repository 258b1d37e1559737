//! Tables and charts of a script's own data.

use std::path::Path;

use rhai::{Array, Dynamic};

use super::errors::Raised;
use super::{Call, CallResult, Given, bail, builtins, notation};
use crate::keeper::output::Output;
use crate::platform::Force;
use crate::report::chart::{Bars, Chart, Curve, WIDE};
use crate::report::{Block, Document};

const OPTIONS: &[&[&str]] = &[&["kind", "title", "zero"]];

builtins! {
    /// Prints the value as the prompt does, but uncut. A list of records is a table, of the columns
    /// given if any are. A column may lead into a map, as "fields.place" does.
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

    /// Draws a list of numbers, a map of labels to numbers, a list of [label, number] pairs, which
    /// keep their order, or a map of names to lists, each as a line. The options are a `title`, a
    /// `kind` ("line", "bar" or "histogram"), and `zero: false` for lines whose axis need not reach zero.
    chart("data", "options?"), keys: OPTIONS, in_lisp: TakesNames;
    > r#"chart([1, 5, 3], #{title: "Form"})"# > r#"(chart [1 5 3] {:title "Form"})"# = ""
    |call| call.draw(chart(call, 0)?);

    /// Writes the drawing of `chart` to an SVG file, and gives the file's name. It replaces only
    /// an earlier chart, unless the options have `force: true`.
    save_chart("file", "data", "options?"), keys: &[OPTIONS[0], &["force"]], in_lisp: TakesNames;
    > r#"save_chart("bids.svg", #{pass: 7, bid: 3})"#
    > r#"(save-chart "bids.svg" {:pass 7 :bid 3})"# = r#""bids.svg""#
    |call| {
        let force = call.given(2).keyed()?.force()?;
        call.save_chart(&call.given(0).text()?, force, || chart(call, 1))
    };
}

impl Call<'_> {
    pub(super) fn draw(&self, chart: Chart) -> CallResult {
        self.context.present(&Document { blocks: vec![Block::Chart(chart)] })?;
        Ok(Dynamic::UNIT)
    }

    pub(super) fn save_chart(
        &self,
        file: &str,
        force: Force,
        chart: impl FnOnce() -> CallResult<Chart>,
    ) -> CallResult {
        if Path::new(file).extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
            bail!("a chart is saved as SVG, so {file:?} should end in .svg");
        }
        self.save_output(Output::Chart, file, &chart()?.to_svg(WIDE), force)?;
        Ok(file.into())
    }
}

/// The chart of the argument at `index`, with the options that follow it.
fn chart(call: &Call, index: usize) -> CallResult<Chart> {
    let data = call.given(index);
    let options = call.given(index + 1).keyed()?;
    let title =
        options.get("title").maybe(Given::label)?.unwrap_or_default().replace(['\n', '\t'], " ");
    let has_zero = options.get("zero").maybe(Given::bool)?.unwrap_or(true);
    let (labels, items) = entries(data)?;
    let lists: Vec<_> = items.iter().filter_map(|item| item.as_array_ref().ok()).collect();
    let has_lines = labels.is_some() && lists.len() == items.len();
    if items.is_empty() || lists.iter().any(|list| list.is_empty()) {
        bail!("there is nothing to draw: the data is empty");
    }
    // All are read together, since amounts in different currencies cannot share an axis.
    let all = if has_lines {
        lists.iter().flat_map(|list| list.iter()).cloned().collect()
    } else {
        items.clone()
    };
    let label =
        |at: usize| labels.as_ref().map_or_else(|| (at + 1).to_string(), |it| it[at].clone());
    for (at, item) in items.iter().enumerate().filter(|_| labels.is_some()) {
        let name = label(at);
        let item = data.with_value(item).named(&name);
        if has_lines { item.numbers().map(drop) } else { item.number().map(drop) }?;
    }
    let values = data.with_value(&all.into()).numbers()?;
    let curve = |title, ends, lines| Curve { title, ends, has_zero, lines, ..Curve::default() };
    let kind = options.get("kind");
    let usual = if labels.is_some() && !has_lines { "bar" } else { "line" };
    Ok(match kind.maybe(Given::label)?.as_deref().unwrap_or(usual) {
        "line" if has_lines => {
            let mut values = values.into_iter();
            let line = |at: usize| (label(at), values.by_ref().take(lists[at].len()).collect());
            let lines = (0..lists.len()).map(line).collect();
            let longest = lists.iter().map(|list| list.len()).max().unwrap_or(1);
            Chart::Curve(curve(title, [1, longest].map(|it| it.to_string()), lines))
        }
        "line" => {
            let ends = [0, values.len() - 1].map(label);
            let values = if let [only] = values[..] { vec![only; 2] } else { values };
            Chart::Curve(curve(title, ends, vec![(String::new(), values)]))
        }
        "histogram" | "bar" if has_lines || !has_zero => {
            bail!(
                "bars start at zero and show one list: a map of lists and `zero: false` are for lines"
            );
        }
        "histogram" => Chart::Bars(Bars::histogram(title, &values)),
        "bar" => {
            let bars = (0..values.len()).map(label).zip(values).collect();
            Chart::Bars(Bars { title, axis_label: "", bars })
        }
        _ => return Err(kind.wrong("\"line\", \"bar\" or \"histogram\"")),
    })
}

/// The labels, if there are any, and what stands under each.
fn entries(data: Given) -> CallResult<(Option<Vec<String>>, Array)> {
    if let Ok(map) = data.value.as_map_ref() {
        let mut entries: Vec<_> =
            map.iter().map(|(key, it)| (key.to_string(), it.clone())).collect();
        // As text, 10 would come before 9.
        if map.keys().all(|key| key.parse::<f64>().is_ok()) {
            let number = |key: &str| key.parse::<f64>().unwrap_or_default();
            entries.sort_by(|a, b| number(&a.0).total_cmp(&number(&b.0)));
        }
        let (labels, items) = entries.into_iter().unzip();
        Ok((Some(labels), items))
    } else if let Ok(items) = data.value.as_array_ref() {
        let pair = |item: &Dynamic| match &item.as_array_ref().ok()?[..] {
            [label, value] if label.is_unit() => Some(("(none)".to_owned(), value.clone())),
            [label, value] => Some((notation::plain(data.call.rhai, label), value.clone())),
            _ => None,
        };
        let pairs = items.iter().map(pair).collect::<Option<(Vec<_>, Vec<_>)>>();
        Ok(pairs.map_or_else(|| (None, items.clone()), |(labels, items)| (Some(labels), items)))
    } else if data.value.is_unit() || notation::range(data.value).is_some() {
        Ok((None, data.ints()?.into_iter().map(Dynamic::from).collect()))
    } else {
        Err(data.wrong("a list of numbers, or a map of labels to numbers or to lists"))
    }
}
