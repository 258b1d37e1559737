import "forecast" as forecast;

fn test_a_sure_loser_is_ruined() {
    let it = forecast::forecast([-10.0], 24, 100.0);
    assert_eq([it.loss, it.ruin, it.downswing], [1.0, 1.0, [240.0, 240.0]]);
    assert_eq(it.bands["a middling year"][5], -120.0);
}

fn test_one_coin_flip_loses_half_the_time() {
    let it = forecast::forecast([-10.0, 10.0], 1, 0.0);
    assert(abs(it.loss - 0.5) < 0.05 && it.ruin == ());
}

fn test_the_pace_and_the_currencies_come_from_the_log() {
    home_currency("USD");
    set_rate("EUR", 2, "2025-01-01");
    add_session(#{date: "2025-01-01", net: 5, currency: "EUR"});
    add_session(#{date: "2025-03-14", net: 7});
    assert_eq([forecast::sessions_a_year(), forecast::results("USD")], [10, [10.0, 7.0]]);
}

fn test_the_bankroll_is_converted_and_a_profit_is_none() {
    home_currency("EUR");
    set_rate("USD", 0.5, "2025-01-01");
    add_session(#{date: "2025-01-01", net: 5});
    assert_eq([forecast::start(money("1000 USD"), "EUR"), forecast::start((), "EUR")], [500.0, 0.0]);
}
