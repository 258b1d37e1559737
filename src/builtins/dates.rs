//! Dates, as the ISO text that records hold.

use jiff::Span;

use super::{Builtin, Example, PLAIN};

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "today",
        params: &[],
        doc: "Today's date where you are, such as \"2026-03-06\". Wherever a date is taken, so are \"today\" and \"yesterday\".",
        example: Example { rhai: "today().len()", lisp: "(count (today))", gives: "10" },
        run: |call| Ok(call.keeper().now()?.date().to_string().into()),
        ..PLAIN
    },
    Builtin {
        name: "weekday",
        params: &["date"],
        doc: "The day of the week, from \"Monday\" to \"Sunday\".",
        example: Example {
            rhai: r#"weekday("2026-03-06")"#,
            lisp: r#"(weekday "2026-03-06")"#,
            gives: r#""Friday""#,
        },
        run: |call| Ok(call.given(0).date()?.strftime("%A").to_string().into()),
        ..PLAIN
    },
    Builtin {
        name: "add_days",
        params: &["date", "days"],
        doc: "The date so many days later, or earlier if the number is negative.",
        example: Example {
            rhai: r#"add_days("2024-02-28", 2)"#,
            lisp: r#"(add-days "2024-02-28" 2)"#,
            gives: r#""2024-03-01""#,
        },
        run: |call| {
            let date = call.given(0).date()?;
            let moved =
                Span::new().try_days(call.given(1).int()?).and_then(|days| date.checked_add(days));
            let moved = moved.ok().filter(|moved| (1900..3000).contains(&moved.year()));
            Ok(moved.ok_or("that date is not in the years from 1900 to 2999")?.to_string().into())
        },
        ..PLAIN
    },
    Builtin {
        name: "days_between",
        params: &["from", "to"],
        doc: "The days from one date to another; negative if the second is the earlier.",
        example: Example {
            rhai: r#"days_between("2026-01-01", "2026-03-01")"#,
            lisp: r#"(days-between "2026-01-01" "2026-03-01")"#,
            gives: "59",
        },
        run: |call| {
            let days = call.given(0).date()?.until(call.given(1).date()?)?.get_days();
            Ok(i64::from(days).into())
        },
        ..PLAIN
    },
];
