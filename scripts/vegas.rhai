// A weekend in Las Vegas, from sitting down to the report.
//
// Everything happens on a throwaway log, so your own stays as it is. At a real table you would
// type the same calls into the REPL, and leave out the times: they default to now.

fn friday() {
    sit(#{venue: "Bellagio", stakes: "1/3", buy_in: 300, currency: "USD", table: 12,
          at: "2026-03-06 19:00"});
    played(rounds(27));                     // rounds 27, 28 and 29
    record_hand(28, "AS AD", -300, "aces cracked on the river");
    rebuy(200);

    pause("22:00");                         // dinner does not count as time played
    resume("22:45");

    move_to(4);
    played([35, 36]);
    record_hand(36, "9H 9C", 410);
    cash_out(815, "02:15")                  // earlier than the start, so it is the next day
}

fn rest_of_the_weekend() {
    // Sessions can be added afterwards too. Only a date and a result are needed.
    add_session(#{date: "2026-03-07", venue: "Aria", kind: "tournament", hours: 3.5,
                  buy_in: 160, cash_out: 0, currency: "USD"});
    add_session(#{date: "2026-03-07", venue: "Wynn", stakes: "1/3", start: "21:00", end: "01:00",
                  buy_in: 300, cash_out: 212.5, currency: "USD"});
    let sunday = add_session(#{date: "2026-03-08", venue: "Bellagio", stakes: "1/3", hours: 5,
                               buy_in: 300, cash_out: 5400, currency: "USD"});

    // One zero too many. undo() would take the session back; here it is corrected instead.
    edit_session(sunday.id, #{cash_out: 540});
}

with_scratch_log(|| {
    let night = friday();
    print(`Friday at the ${night.venue}: ${night.net} in ${night.hours} hours.`);
    print(`Was round 29 played? ${contains_round(night.rounds, 29)}`);

    rest_of_the_weekend();

    // Sessions are plain records, so any question is a filter or a map away.
    let winning = sessions().filter(|session| session.net > 0);
    print(`${winning.len()} of ${sessions().len()} sessions were won.`);
    print("");

    report();
});
