// Action sold at a markup: who is owed what.
//
// Note a sale in the session's fields, as in fields: #{backer: "Ann", sold: 20, markup: 1.2}.
// Ann then pays 1.2 times 20% of the buy-in, and gets 20% of the cash-out.
// It only reads your log. While that has no backer, it shows made-up sales instead.

fn sale(session) {
    let terms = session.fields;
    let share = terms.sold / 100.0;
    let price = to_the_cent(session.buy_in * share * (terms.markup ?? 1));
    let prize = to_the_cent((session.buy_in + session.net) * share);
    #{date: session.date, backer: terms.backer, sold: terms.sold, price: price, prize: prize, owed: prize - price}
}

fn to_the_cent(amount) {
    money(round_to(amount, 2), amount.currency)
}

fn sales() {
    sessions().filter(|session| "backer" in session.fields).map(|session| sale(session))
}

// A line for each backer and currency.
fn debts(sales) {
    sales.group_by(|sale| [sale.backer.to_string().to_lower(), sale.owed.currency]).values().map(|own| {
        let owed = own.sum("owed");
        if owed < 0 { `${own[0].backer} owes you ${-owed}` } else { `You owe ${own[0].backer} ${owed}` }
    })
}

// What to add to each session whose sale cannot be worked out.
fn gaps() {
    let backed = sessions().filter(|session| "backer" in session.fields);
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

fn statement() {
    show(sales(), ["date", "backer", "sold", "price", "prize", "owed"]);
    print("\n" + debts(sales()).join("\n"));
}

fn make_up_sales() {
    add_session(#{date: "2026-03-06", buy_in: 500, cash_out: 0, fields: #{backer: "Ann", sold: 20, markup: 1.2}});
    add_session(#{date: "2026-03-07", buy_in: 300, cash_out: 2450, fields: #{backer: "Ann", sold: 20, markup: 1.2}});
    add_session(#{date: "2026-03-08", buy_in: 1000, cash_out: 0, fields: #{backer: "Ben", sold: 12.5}});
}

let gaps = gaps();
if !gaps.is_empty() {
    eprint("A session with a backer needs its buy-in, and the percentage sold, from 0 to 100.");
    eprint("Give your sheet the columns Buy-in and Sold and import it again, or add them by hand, as in:");
    for gap in gaps.extract(0, 5) { eprint("  " + gap); }
    exit(1);
} else if sales().is_empty() {
    print("No session of yours has a backer, so these sales are made up.\n");
    with_scratch_log(|| { make_up_sales(); statement() });
} else {
    statement();
}
