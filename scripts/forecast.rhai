// Your next year of poker, drawn from your own sessions.
//
// Each imagined year has as many sessions as you play in one, picked at random from those in your log.
// `cardsh run forecast 5000` starts from that bankroll, and otherwise it is your log's balance, if that has deposits.
// It only reads your log. While that has too few sessions, it uses made-up ones.

const FEWEST_SESSIONS = 10;
const MONTHS = 12;

// The results as plain numbers in one currency.
fn results(currency) {
    let all = if currency == () { sessions() } else { convert(sessions(), currency) };
    all.map(|session| round_to(session.net, 2))
}

// A log that spans less than a month counts as one month.
fn sessions_a_year() {
    let all = sessions();
    let days = max(days_between(all[0].date, all[-1].date) + 1, 30);
    max((all.len() * 365.0 / days).round().to_int(), 1)
}

// One year: the profit after each month, its lowest point, and its largest fall.
fn imagine(results, count) {
    let year = #{by_month: [], lowest: 0.0, downswing: 0.0};
    let profit = 0.0;
    let peak = 0.0;
    for month in 0..global::MONTHS {
        for session in count * month / global::MONTHS..count * (month + 1) / global::MONTHS {
            profit += results[random_int(0, results.len() - 1)];
            peak = max(peak, profit);
            year.lowest = min(year.lowest, profit);
            year.downswing = max(year.downswing, peak - profit);
        }
        year.by_month.push(profit);
    }
    year
}

fn forecast(results, count, bankroll) {
    // The same log gives the same forecast.
    seed_random(1);
    let years = [];
    for trial in 0..min(max(200_000 / count, 200), 1000) { years.push(imagine(results, count)); }
    let share = |test| years.filter(test).len().to_float() / years.len();
    let band = |percent| (0..global::MONTHS).map(|month| percentile(years.map(|year| year.by_month[month]), percent));
    let downswings = years.map(|year| year.downswing);
    #{
        years: years.len(),
        bands: #{"a bad year (5%)": band.call(5), "a middling year": band.call(50), "a good year (95%)": band.call(95)},
        loss: share.call(|year| year.by_month[-1] < 0.0),
        ruin: if bankroll > 0 { share.call(|year| bankroll + year.lowest <= 0.0) },
        downswing: [50, 95].map(|percent| percentile(downswings, percent)),
    }
}

// Without a deposit, the balance is only the profit, and no bankroll.
fn start(given, currency) {
    let amount = given ?? if transactions().is_empty() { money(0) } else { bankroll().balance };
    round_to(if amount.currency == () || currency == () { amount } else { convert(amount, currency) }, 2)
}

fn tell(given) {
    let currency = stats().profit.currency;
    let amount = |number| `${format_number(number, 0)} ${currency ?? ""}`.split().join(" ");
    let percent = |share| `${format_number(100 * share, 1)}%`;
    let bankroll = start(given, currency);
    let count = sessions_a_year();
    let it = forecast(results(currency), count, bankroll);

    chart(it.bands, #{title: `Profit by month, in ${format_number(it.years, 0)} imagined years of ${count} sessions`});
    print("");
    print(`The chance of a losing year is ${percent.call(it.loss)}.`);
    if it.ruin == () {
        print("For the chance of ruin, give your bankroll as an argument, such as 5000.");
    } else {
        print(`The chance of losing all your ${amount.call(bankroll)} on the way is ${percent.call(it.ruin)}.`);
    }
    print(`The worst downswing is likely ${amount.call(it.downswing[0])}, and over ${amount.call(it.downswing[1])} in one year of twenty.`);
    print(`This takes your ${sessions().len()} sessions as typical. If they were lucky, it is too hopeful.`);
}

fn make_up_sessions() {
    deposit(2000);
    let nets = [310, -300, 85, -420, 640, -150, 45, -300, 520, -260, 130, -35];
    for week in 0..36 { add_session(#{date: add_days("2025-01-03", 7 * week), net: nets[week % 12]}); }
}

let given = ();
try { if args().len() > 0 { given = money(args()[0]); } } catch {
    eprint("Give your bankroll as a plain amount, such as 5000.");
    exit(2);
}
if sessions().len() < FEWEST_SESSIONS {
    print(`Your log has fewer than ${FEWEST_SESSIONS} sessions, so these are made up.`);
    print("");
    with_scratch_log(|| { make_up_sessions(); tell(given) });
} else {
    tell(given);
}
