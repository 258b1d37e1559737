// A year of poker: by weekday, by length of session, streaks, and form.
//
// `cardsh run year_review 2025` takes that year; alone, it takes the last in which you played.
// It only reads your log. While that is empty, it shows a made-up year instead.

fn length_of(session) {
    if session.hours == () { return; }      // no group
    if session.hours < 3 { "0 to 3 hours" } else if session.hours < 6 { "3 to 6 hours" } else { "6 hours or more" }
}

// Each session's result, in the currency that the year's figures are in.
fn results_of(played) {
    let currency = stats(played).profit.currency;
    played.map(|s| if s.net.currency in [(), currency] { s.net } else { convert(s.net, currency, s.date) })
}

// The most results in a row that pass the test.
fn longest_streak(results, test) {
    let run = 0;
    let longest = 0;
    for result in results {
        run = if test.call(result) { run + 1 } else { 0 };
        longest = max(longest, run);
    }
    longest
}

// The mean of each `window` results in a row.
fn moving_average(results, window) {
    (window..=results.len()).map(|end| results.extract(end - window, window).mean())
}

fn review(year) {
    let played = sessions(#{year: year});
    if played.is_empty() { throw `there is no session in ${year}`; }
    let columns = ["sessions", "hours", "profit", "hourly"];
    let nets = results_of(played);

    print(`The year ${year}`);
    show(stats(played));
    print("");
    show(stats_by("weekday", played), ["weekday"] + columns);
    print("");
    show(stats_by(|session| length_of(session), played), ["group"] + columns);
    print("");
    print(`Longest winning streak: ${longest_streak(nets, |net| net > 0)}`);
    print(`Longest losing streak:  ${longest_streak(nets, |net| net < 0)}`);
    print(`The median session:     ${median(nets)}`);
    if nets.len() > 10 {
        print("");
        chart(moving_average(nets, 10), #{title: "Form: the mean of ten sessions in a row"});
    }
}

fn make_up_a_year() {
    seed_random(3);
    for night in 0..60 {
        let date = add_days("2025-01-03", 6 * night);
        add_session(#{date: date, hours: random_int(2, 8), net: random_int(-400, 500)});
    }
}

if sessions().is_empty() {
    print("Your log is empty, so this is a made-up year.\n");
    with_scratch_log(|| { make_up_a_year(); review(2025) });
} else {
    review(args().get(0) ?? sessions()[-1].date[0..4]);
}
