import "staking" as staking;

fn test_the_markup_raises_the_price_but_not_the_prize() {
    add_session(#{date: "2026-03-07", buy_in: 300, cash_out: 2450, fields: #{backer: "Ann", sold: 20, markup: 1.2}});
    let sale = staking::sales(sessions())[0];
    assert_eq([sale.price, sale.prize, sale.owed], [72, 490, 418]);
}

fn test_debts_add_up_for_each_backer() {
    staking::make_up_sales();
    add_session(#{date: "2026-03-09", net: 50});
    assert_eq(staking::debts(staking::sales(sessions())), ["You owe Ann 298", "Ben owes you 125"]);
}

fn test_currencies_stay_apart() {
    for currency in ["EUR", "USD"] {
        add_session(#{date: "2026-03-07", buy_in: 100, net: -100, currency: currency, fields: #{backer: "Ann", sold: 10}});
    }
    assert_eq(staking::debts(staking::sales(sessions())), ["Ann owes you 10 EUR", "Ann owes you 10 USD"]);
}

fn test_a_backer_without_a_share_is_a_gap() {
    add_session(#{date: "2026-03-07", buy_in: 100, net: -100, fields: #{backer: "Ann"}});
    assert_eq(staking::gaps(sessions()), ["edit_session(1, #{fields: #{sold: 20}})"]);
}

fn test_your_own_result_has_the_price_and_lacks_the_prize() {
    staking::make_up_sales();
    add_session(#{date: "2026-03-09", net: 50});
    assert_eq(staking::results(sessions()), [#{at_the_tables: 700, yours: 527}]);
}

fn test_a_share_counts_without_a_name() {
    add_session(#{date: "2026-03-07", buy_in: 1000, cash_out: 0, fields: #{sold: 50, markup: 1.1}});
    assert_eq(staking::results(sessions())[0].yours, -450);
}

fn test_a_period_is_a_year_a_month_or_days() {
    staking::make_up_sales();
    add_session(#{date: "2025-12-31", net: 50});
    let yours = |words| staking::results(sessions(staking::period(words)))[0].yours;
    assert_eq(yours.call(["2025"]), 50);
    assert_eq(yours.call(["2026-03"]), 477);
    assert_eq(yours.call(["2026-03-06"]), -380);
    assert_eq(yours.call(["2025-12-01", "2026-03-06"]), -330);
}
