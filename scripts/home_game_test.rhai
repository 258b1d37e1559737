import "home_game" as league;

fn results() {
    league::made_up_league().map(|row| league::result(row))
}

fn test_a_row_is_read_as_a_sheet_shows_it() {
    let row = #{"Date": "9 Jan", "Player": "Ann", "Buy-In": "$20", "Cash Out": "$1,120.50"};
    assert_eq(league::result(row).net, money(1100.5, "USD"));
}

fn test_the_leaderboard_adds_the_nights_up() {
    let board = league::leaderboard(results());
    assert_eq(board.map(|line| [line.rank, line.player, line.net]),
              [[1, "Ann", 15], [2, "Dee", 7.5], [3, "Cy", 5], [4, "Ben", -27.5]]);
}

fn test_the_losers_pay_the_winners() {
    let payments = league::payments(league::leaderboard(results()));
    assert_eq(payments.count_by("from"), #{Ben: 3});
    assert_eq(payments.sum("amount"), 27.5);
}

fn test_a_miscounted_night_is_named() {
    let miscounted = results() + [#{night: "2026-01-09", player: "Eve", net: money(5)}];
    assert_eq(league::gaps(miscounted), ["The night of 2026-01-09 is off by 5."]);
}
