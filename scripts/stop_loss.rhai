// A stop-loss, to copy into rules.rhai in cardsh's data folder.
//
// There it refuses to seat you, or to rebuy, once you would have more than the limit at stake:
// the buy-in, less what you have won that day. `cardsh --no-init` gets past it.

const LIMIT = 600;

fn check_stake(session) {
    let that_day = stats(#{from: session.date, to: session.date, currency: session.currency});
    let at_stake = session.buy_in - that_day.profit;
    if at_stake > global::LIMIT {
        throw `stop-loss: that would put ${at_stake} at stake, and your limit is ${global::LIMIT}`;
    }
}

on("sit", |session| check_stake(session));
on("rebuy", |session| check_stake(session));
