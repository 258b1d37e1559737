import "stop_loss" as stop_loss;

// Why the write was refused; empty if it was not.
fn refusal(write) {
    try { write.call(); } catch (problem) { return problem.message; }
    ""
}

fn test_the_limit_itself_is_allowed() {
    sit("Aria", 300);
    assert_eq(rebuy(300).buy_in, 600);
}

fn test_a_rebuy_beyond_it_is_not_stored() {
    sit("Aria", 300);
    assert("stop-loss" in refusal(|| rebuy(301)));
    assert_eq(status().buy_in, 300);
}

fn test_only_the_losses_of_that_day_count() {
    add_session(#{date: "2026-03-05", net: -900});
    add_session(#{date: "2026-03-06", net: -450});
    assert("650" in refusal(|| sit(#{buy_in: 200, at: "2026-03-06 19:00"})));
    assert_eq(refusal(|| sit(#{buy_in: 150, at: "2026-03-06 19:00"})), "");
}
