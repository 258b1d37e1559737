// A home game's league, from a sheet: the leaderboard, and who pays whom.
//
// `cardsh run home_game league.xlsx` reads a row for each player and night, under the headers
// date, player, buy-in and cash-out. Alone, it shows a made-up league. Your log stays as it is.

// The cell under a header, however that is capitalised or hyphenated.
fn cell(row, wanted) {
    let header = row.keys().find(|key| key.to_lower().to_chars().filter(|c| c >= 'a').join() == wanted);
    assert(header != (), `the sheet has no column for ${wanted}, only ${row.keys().join(", ")}`);
    row[header]
}

fn result(row) {
    #{night: cell(row, "date"), player: cell(row, "player"),
      net: money(cell(row, "cashout")) - money(cell(row, "buyin"))}
}

fn leaderboard(results) {
    let players = results.group_by(|result| result.player.to_lower()).values().map(|own| #{
        player: own[0].player,
        nights: own.count_by("night").len(),
        best: own.max_by("net").net,
        net: own.sum("net"),
    });
    // Equal results share a rank.
    let board = players.sorted_by(|player| -player.net);
    board.map(|line| line + #{rank: 1 + players.filter(|other| other.net > line.net).len()})
}

// A night's chips must add up, or someone has miscounted.
fn gaps(results) {
    let nights = results.group_by("night").values().filter(|night| night.sum("net") != 0);
    nights.map(|night| `The night of ${night[0].night} is off by ${night.sum("net")}.`)
}

fn payments(board) {
    let nets = #{};
    for line in board { nets[line.player] = line.net; }
    settle(nets)
}

fn made_up_league() {
    [["2026-01-09", "Ann", 20, 55], ["2026-01-09", "Ben", 40, 0], ["2026-01-09", "Cy", 20, 25],
     ["2026-01-23", "Ann", 20, 0], ["2026-01-23", "Ben", 20, 32.5], ["2026-01-23", "Dee", 20, 27.5]]
        .map(|row| #{date: row[0], player: row[1], buy_in: row[2], cash_out: row[3]})
}

if args().is_empty() { print("No sheet was named, so this league is made up.\n"); }
let rows = if args().is_empty() { made_up_league() } else { read_csv(args()[0]) };
let results = rows.map(|row| result(row));
let board = leaderboard(results);
show(board, ["rank", "player", "nights", "best", "net"]);
print("");
if gaps(results).is_empty() {
    show(payments(board), ["from", "to", "amount"]);
} else {
    throw gaps(results).join(" ") + " Correct the sheet before settling up.";
}
