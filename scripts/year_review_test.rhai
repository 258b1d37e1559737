import "year_review" as review;

fn test_a_break_even_session_ends_a_streak() {
    assert_eq(review::longest_streak([5, 1, 0, 2, 3, 4, -1], |net| net > 0), 3);
    assert_eq(review::longest_streak([], |net| net > 0), 0);
}

fn test_the_moving_average_takes_whole_windows() {
    assert_eq(review::moving_average([10, 20, 60, -20], 2), [15, 40, 20]);
    assert_eq(review::moving_average([10], 2), []);
}

fn test_a_session_without_hours_has_no_length() {
    assert_eq([#{hours: 2.9}, #{hours: 3.0}, #{}].map(|s| review::length_of(s)), ["0 to 3 hours", "3 to 6 hours", ()]);
}

fn test_results_are_in_the_home_currency() {
    home_currency("USD");
    set_rate("EUR", 1.1, "2026-01-01");
    add_session(#{date: "2026-01-02", net: 100, currency: "EUR"});
    add_session(#{date: "2026-01-03", net: -40});
    assert_eq(review::results_of(sessions()), [110, -40]);
}
