// Action sold at a markup: who is owed what, and what is left for you.
//
// Note a sale in the session's fields, as in fields: #{backer: "Ann", sold: 20, markup: 1.2}.
// Ann then pays 1.2 times 20% of the buy-in, and gets 20% of the cash-out.
// `cardsh run staking 2026` takes a year, `2026-03` a month, and two dates the days from one to the other.
// It only reads your log. While that has no backer, it shows made-up sales instead.

fn sale(session) {
    let terms = session.fields;
    let share = terms.sold / 100.0;
    let price = to_the_cent(session.buy_in * share * (terms.markup ?? 1));
    let prize = to_the_cent((session.buy_in + session.net) * share);
    let backer = terms.backer ?? "(no name)";
    #{date: session.date, backer: backer, sold: terms.sold, price: price, prize: prize, owed: prize - price}
}

fn to_the_cent(amount) {
    money(round_to(amount, 2), amount.currency)
}

fn is_backed(session) {
    "backer" in session.fields || (session.fields.sold ?? 0) != 0
}

fn sales(played) {
    played.filter(|session| is_backed(session)).map(|session| sale(session))
}

// For each currency, the result at the tables, and your own: with what the backers paid, and without their prizes.
fn results(played) {
    played.group_by(|session| session.currency ?? "").values().map(|own| {
        let at_the_tables = own.sum("net");
        #{at_the_tables: at_the_tables, yours: at_the_tables - sales(own).sum("owed")}
    })
}

// The filter for what was typed after the script's name.
fn period(words) {
    if words.len() > 2 { throw "give a year, a month such as 2026-03, or a first and a last date"; }
    if words.is_empty() { return #{}; }
    if words.len() == 2 { return #{from: words[0], to: words[1]}; }
    switch words[0].split("-").len() {
        1 => #{year: words[0]},
        2 => #{month: words[0]},
        _ => #{from: words[0], to: words[0]},
    }
}

// A line for each backer and currency.
fn debts(sales) {
    sales.group_by(|sale| [sale.backer.to_string().to_lower(), sale.owed.currency]).values().map(|own| {
        let owed = own.sum("owed");
        if owed < 0 { `${own[0].backer} owes you ${-owed}` } else { `You owe ${own[0].backer} ${owed}` }
    })
}

// What to add to each session whose sale cannot be worked out.
fn gaps(played) {
    let backed = played.filter(|session| is_backed(session));
    backed.map(|session| {
        let is_number = |value| type_of(value) in ["i64", "f64"];
        let lacking = [
            if session.buy_in == () { "buy_in: 500" },
            if !is_number.call(session.fields.sold) || session.fields.sold < 0 || session.fields.sold > 100 { "fields: #{sold: 20}" },
            if !is_number.call(session.fields.markup ?? 1) { "fields: #{markup: 1.2}" },
        ].filter(|it| it != ());
        if !lacking.is_empty() { `edit_session(${session.id}, #{${lacking[0]}})` }
    }).filter(|it| it != ())
}

fn statement(played) {
    let sales = sales(played);
    if sales.is_empty() {
        print("You sold nothing in this period.");
    } else {
        show(sales, ["date", "backer", "sold", "price", "prize", "owed"]);
        print("\n" + debts(sales).join("\n"));
    }
    for result in results(played) {
        print("");
        print(`At the tables:       ${result.at_the_tables}`);
        print(`After what you sold: ${result.yours}`);
    }
}

fn make_up_sales() {
    add_session(#{date: "2026-03-06", buy_in: 500, cash_out: 0, fields: #{backer: "Ann", sold: 20, markup: 1.2}});
    add_session(#{date: "2026-03-07", buy_in: 300, cash_out: 2450, fields: #{backer: "Ann", sold: 20, markup: 1.2}});
    add_session(#{date: "2026-03-08", buy_in: 1000, cash_out: 0, fields: #{backer: "Ben", sold: 12.5}});
}

let played = sessions(period(args()));
let gaps = gaps(played);
if !gaps.is_empty() {
    eprint("A session with a backer needs its buy-in, and the percentage sold, from 0 to 100.");
    eprint("Give your sheet the columns Buy-in and Sold and import it again, or add them by hand, as in:");
    for gap in gaps.extract(0, 5) { eprint("  " + gap); }
    exit(1);
} else if !sessions().some(|session| is_backed(session)) {
    print("No session of yours has a backer, so these sales are made up.\n");
    with_scratch_log(|| { make_up_sales(); statement(sessions()) });
} else {
    statement(played);
}
