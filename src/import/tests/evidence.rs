//! What contents decide, and how a changed sheet corrects the log.

use jiff::tz::TimeZone;

use super::{import, read, stored};
use crate::store::Log;
use crate::track::{Amount, Draft, Filter, SessionId};

fn warnings(csv: &str, settings: &[&str]) -> String {
    import(&mut Log::in_memory(), csv, settings).unwrap().warnings().join("\n")
}

fn nets(log: &mut Log) -> String {
    stored(log).iter().map(|it| it.money(it.net).to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn contents_decide_under_any_header() {
    for (csv, wanted) in [
        ("date,x,net\n2026-01-02,KZT,5\n2026-01-03,eur,-2", "2026-01-02 5 KZT; 2026-01-03 -2 EUR"),
        ("date,x,net\n2026-01-02,NLH,5\n2026-01-03,PLO,-2", "2026-01-02 5; 2026-01-03 -2"),
        ("date,played in,net (USD)\n2026-01-02,CAD,5", "2026-01-02 5 USD"),
        ("date,Result,profit\n2026-01-02,Won,5\n2026-01-03,lost,2", "2026-01-02 5; 2026-01-03 -2"),
        ("date;x;Gewinn\n2026-01-02;G;5\n2026-01-03;V;2", "2026-01-02 5; 2026-01-03 -2"),
        ("date,x,net\n2026-01-02,L,5\n2026-01-03,O,2", "2026-01-02 5; 2026-01-03 2"),
        ("date,x,net\n2026-01-02,W,5\n2026-01-02,L,-2", "2026-01-02 5; 2026-01-02 -2"),
    ] {
        assert_eq!(read(csv, &[]), wanted, "{csv}");
    }
    let marked = "date,x,net\n2026-01-02,W,5\n2026-01-03,L,2";
    assert_eq!(read(marked, &["sign="]), "2026-01-02 5; 2026-01-03 2");
    assert!(read(&format!("{marked}\n2026-01-04,?,9"), &[]).contains("line 4"));
}

#[test]
fn one_persons_sheet_is_no_group_and_no_history() {
    let days = "2026-01-02,A,a,50\n2026-01-02,B,b,-50\n2026-01-09,A,a,20\n2026-01-09,B,b,-20";
    for csv in [
        format!("date,venue,game,net\n{days}"),
        format!("date,venue,itm,net\n{}", days.replace(",a,", ",yes,").replace(",b,-", ",no,-1")),
    ] {
        assert_eq!(read(&csv, &[]).matches("2026").count(), 4, "{csv}");
        assert_eq!(warnings(&csv, &[]), "");
    }
}

#[test]
fn stakes_that_became_a_date_are_mentioned() {
    for (stakes, is_date) in
        [("2026-01-02", true), ("2-Jan", true), ("1/2/5", false), ("1/2", false)]
    {
        let csv = format!("date,stakes,net\n2026-01-02,{stakes},5");
        assert_eq!(warnings(&csv, &[]).contains("stakes"), is_date, "{stakes}");
    }
}

#[test]
fn a_row_that_came_later_is_corrected_too_and_can_be_changed_back() {
    let mut log = Log::in_memory();
    import(&mut log, "date,net\n2026-01-09,7", &[]).unwrap();
    for (last, wanted) in [("7", "7 1"), ("5", "5 1"), ("6", "6 1"), ("5", "5 1")] {
        import(&mut log, &format!("date,net\n2026-01-09,{last}\n2026-01-02,1"), &[]).unwrap();
        let mut found = stored(&mut log);
        found.sort_by_key(|it| it.id);
        assert_eq!(found.iter().map(|it| it.net.to_string()).collect::<Vec<_>>().join(" "), wanted);
    }
}

#[test]
fn an_edit_in_the_log_outlasts_every_correction() {
    let mut log = Log::in_memory();
    let sheet = |venue: &str, net: i32| {
        format!("date,start,venue,net\n2026-01-02,19:00,{venue},{net}\n2026-01-03,19:00,B,1")
    };
    import(&mut log, &sheet("", 5), &[]).unwrap();
    let edit = |draft: &mut Draft| Amount::from_cents(900).map(|net| draft.net = Some(net));
    log.edit(SessionId(1), &TimeZone::UTC, edit).unwrap();
    for corrections in [1, 0] {
        let summary = import(&mut log, &sheet("Mill", 6), &[]).unwrap();
        assert_eq!((summary.added, summary.corrections.len()), (0, corrections));
        assert!(summary.warnings()[0].contains("edit stays"));
        assert_eq!(nets(&mut log), "9 1");
    }
    assert_eq!(stored(&mut log)[0].labels.venue.as_deref(), Some("Mill"));
}

#[test]
fn a_ledger_from_the_end_of_the_night_corrects_one_from_its_middle() {
    let mut log = Log::in_memory();
    for (end, net) in [("", "5"), ("2026-01-02T23:00:00Z", "-30")] {
        let ledger = format!(
            "player_nickname,player_id,session_start_at,session_end_at,net\nAnn,a1,2026-01-02T19:00:00Z,{end},{net}"
        );
        import(&mut log, &ledger, &["unit=whole"]).unwrap();
        assert_eq!(nets(&mut log), net);
    }
    assert_eq!(stored(&mut log)[0].hours(), Some(4.0));
}

#[test]
fn a_currency_is_made_up_for_and_never_taken_away() {
    let mut log = Log::in_memory();
    let sheet = "date,type,net\n2026-01-02,deposit,50\n2026-01-03,cash,5";
    for settings in [&[][..], &["currency=USD"], &["currency=EUR"], &[]] {
        import(&mut log, sheet, settings).unwrap();
    }
    assert_eq!(nets(&mut log), "5 EUR");
    let transactions = log.books(&Filter::default()).unwrap().transactions;
    assert_eq!(
        transactions.iter().map(|it| it.money().to_string()).collect::<Vec<_>>(),
        ["50 EUR"]
    );
}
