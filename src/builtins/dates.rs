//! Dates, as the ISO text that records hold.

use jiff::Span;

use super::builtins;

builtins! {
    /// Today's date where you are, such as "2026-03-06". Wherever a date is taken, so are "today"
    /// and "yesterday".
    today(), is_pure: true;
    > "today().len()" > "(count (today))" = "10"
    |call| Ok(call.keeper().now()?.date().to_string().into());

    /// The day of the week, from "Monday" to "Sunday".
    weekday("date"), is_pure: true;
    > r#"weekday("2026-03-06")"# > r#"(weekday "2026-03-06")"# = r#""Friday""#
    |call| Ok(call.given(0).date()?.strftime("%A").to_string().into());

    /// The date so many days later, or earlier if the number is negative.
    add_days("date", "days"), is_pure: true;
    > r#"add_days("2024-02-28", 2)"# > r#"(add-days "2024-02-28" 2)"# = r#""2024-03-01""#
    |call| {
        let date = call.given(0).date()?;
        let moved =
            Span::new().try_days(call.given(1).int()?).and_then(|days| date.checked_add(days));
        let moved = moved.ok().filter(|moved| (1900..3000).contains(&moved.year()));
        Ok(moved.ok_or("that date is not in the years from 1900 to 2999")?.to_string().into())
    };

    /// The days from one date to another; negative if the second is the earlier.
    days_between("from", "to"), is_pure: true;
    > r#"days_between("2026-01-01", "2026-03-01")"#
    > r#"(days-between "2026-01-01" "2026-03-01")"# = "59"
    |call| {
        let days = call.given(0).date()?.until(call.given(1).date()?)?.get_days();
        Ok(i64::from(days).into())
    };
}
