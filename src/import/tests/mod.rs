mod evidence;

use jiff::tz::{Offset, TimeZone};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::recognising::Upload;
use super::table::source::{Opening, Source};
use super::table::workbook::Numbers;
use super::*;
use crate::store::Log;
use crate::track::time::from_hours;
use crate::track::time::spelling::parse_when;
use crate::track::{Amount, Cards, Draft, Filter, Hand, Labels, Play, Session, SessionId, export};
use crate::track::{FieldValue, Fields, Result, refusal, set_field};

const LEDGER: &str = include_str!("../../../tests/fixtures/import/pokernow_ledger.csv");

impl Log {
    /// Imports a text as a person would who accepts its doubts.
    pub fn import_text(&mut self, csv: impl AsRef<str>) -> Result<Summary> {
        import(self, csv.as_ref(), &[])
    }
}

/// `settings` are written as `player=Ann`, or as `net=Header` for a column. Doubts are accepted, and
/// an open choice is an error.
fn import_in(log: &mut Log, zone: &TimeZone, csv: &[u8], settings: &[&str]) -> Result<Summary> {
    let mut options = ImportOptions { accepts_doubts: true, ..ImportOptions::default() };
    for (name, value) in settings.iter().filter_map(|setting| setting.split_once('=')) {
        let is_option = ImportOptions::NAMES.contains(&name);
        if is_option { options.set(name, value)? } else { options.map_column(name, value)? }
    }

    let upload = Upload { name: "a.csv", bytes: csv, options: &options, here: zone };
    match upload.import(log, &mut |_, _| ())? {
        Imported::Done(summary) => Ok(summary),
        Imported::Open(summary) => Err(refusal!("{}", summary.refusal("a.csv"))),
    }
}

fn import(log: &mut Log, csv: &str, settings: &[&str]) -> Result<Summary> {
    import_in(log, &TimeZone::UTC, csv.as_bytes(), settings)
}

fn stored(log: &mut Log) -> Vec<Session> {
    log.books(&Filter::default()).unwrap().sessions
}

/// The sessions in short, or the error.
fn read(csv: &str, settings: &[&str]) -> String {
    let mut log = Log::in_memory();
    if let Err(error) = import(&mut log, csv, settings) {
        assert_eq!(stored(&mut log), []);
        return error.to_string();
    }
    let short = |session: &Session| {
        let hours = session.hours().map(|hours| format!(" in {hours}")).unwrap_or_default();
        format!("{} {}{hours}", session.date, session.money(session.net))
    };
    stored(&mut log).iter().map(short).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_result() {
    for csv in [
        "date,hours,net\n2026-01-13,2.5,1200.5\n2026-01-14,1,-20",
        "sep=;\r\nDatum;Dauer;Gewinn\r\n13.01.2026;2:30;1.200,50\r\n14.01.26;1;-20\r\nSumme;;1.180,50",
        "My log\r\rDay\tLength (min)\tP/L\r1/13/26\t150\t1,200.50\r\t\t\r1/14/26\t60\t(20)\r",
        "date, note, hours, net\n13 Jan 2026, \"a, \"\"b\"\"\", 2h30, \"1,200.5\"\n14 Jan 2026, 6\" sub, 1h, −20",
        "Date,Start,End,In,Out\n2026-01-13,11pm,1:30 AM,100,1300.5\n2026-01-14,20:00,21:00,20,\n2026-01-15,20:00,,50,",
        "Date,Hours,Net\nJanuary,,\n46035,2.5,1200.5\nDate,Hours,Net\n46036,1,-20\n,3.5,1180.5\nPer hour,,337",
        "Date,Hours,Buy-in,Rebuys,Winnings,Place\n2026-01-13,2.5,50,1,1300.5,1st\n2026-01-14,1,20,0,0,17",
        "Name,Date/Time,Minutes,Result\nMain Event,2026-01-13 19:00,150,1200.5\nTurbo,2026-01-14 20:00,60,-20",
    ] {
        assert_eq!(read(csv, &[]), "2026-01-13 1200.50 in 2.5; 2026-01-14 -20 in 1", "{csv}");
    }
}

#[test]
fn other_ordinary_layouts_give_it_too() {
    for (csv, settings) in [
        ("date,start,end,net\n46035,0.916667,1.020833,1200.5\n46036,0.25,0.291667,-20", &[][..]),
        ("date,start,end,net\n2026-01-13,22.00,0.30,1200.5\n2026-01-14,0.25,1.25,-20", &[]),
        (
            "Date,Hours,Total Gain/Loss\n21:04:10 2026-01-13,2.5,1200.5\n8:30 PM 2026-01-14,1,-20",
            &[],
        ),
        (
            "Sum of Net,Player\nRow Labels,Hours,Ann,Ben,Grand Total\n2026-01-13,2.5,1200.5,0,1\n2026-01-14,1,-20,20,0",
            &["player=Ann"],
        ),
        ("Day,Hours,Net\n13 Jan,2.5,1200.5\nJan 14,1,-20", &["year=2026"]),
        ("Datum;Dauer;Gewinn\n13.01.;2,5;1200,5\n14.01. 19:00;1;-20", &["year=2026"]),
        (
            "Date,Type,Hours,Net,Balance\n2026-01-12,Transfer received,,9,9\n2026-01-13,,2.5,1200.5,1209.5\n2026-01-14,,1,-20,1189.5",
            &[],
        ),
    ] {
        assert_eq!(read(csv, settings), "2026-01-13 1200.50 in 2.5; 2026-01-14 -20 in 1", "{csv}");
    }
}

#[test]
fn a_length_or_a_field_is_read_by_the_files_own_mark() {
    for csv in ["date,minutes,net\n2026-01-02,\"1,080\",5", "date;minutes;net\n2026-01-02;1.080;5"]
    {
        assert_eq!(read(csv, &[]), "2026-01-02 5 in 18", "{csv}");
    }
    assert_eq!(read("date;hours;net\n2026-01-02;2.125;5", &[]), "2026-01-02 5 in 2.125");
    assert!(read("date\tminutes\tnet\n2026-01-02\t1,080\t5", &[]).contains("--decimal"));
    let mut log = Log::in_memory();
    import(&mut log, "date|net|open|shown\n2026-01-02|1|1,080|2,125\n2026-01-03|1|7|2,5", &[])
        .unwrap();
    let fields = serde_json::to_string(&stored(&mut log)[0].labels.fields).unwrap();
    assert_eq!(fields, r#"{"open":"1,080","shown":2.125}"#);
}

#[test]
fn a_missing_day_or_year_is_given() {
    let night = "Name,Buy In,Cash Out\nAnn,20,33.5\nBen,40,26.5\n,60,60\nTotal,60,60";
    assert_eq!(read(night, &["player=Ann", "date=2024-03-15"]), "2024-03-15 13.50");
    let dates = |csv: &str| {
        read(&format!("date,net\n{}", csv.replace(' ', ",1\n")), &["year=2024"]).replace(" 1", "")
    };
    assert_eq!(
        dates("28/12 02/01 30/12 15/09 01/03 "),
        "2024-12-28; 2024-12-30; 2025-01-02; 2025-09-15; 2026-03-01"
    );
    assert_eq!(dates("20/02 05/01 28/12 "), "2023-12-28; 2024-01-05; 2024-02-20");
}

#[test]
fn a_running_total_is_noticed_by_any_of_its_signs() {
    let warned = |csv: &str| {
        let warnings = import(&mut Log::in_memory(), csv, &[]).unwrap().warnings();
        warnings.iter().any(|warning| warning.contains("running total"))
    };
    let nets = [50, -20, 80, 10, -35, 120, 40, -60, 90, 75, -10, 130];
    let totals: Vec<i32> = (1..=nets.len()).map(|count| nets[..count].iter().sum()).collect();
    let sheet = |numbers: &[i32]| {
        numbers.iter().fold("date,net".to_owned(), |csv, net| format!("{csv}\n2026-01-02,{net}"))
    };
    assert!(warned(&sheet(&totals)) && !warned(&sheet(&nets)));
    assert!(warned("date,profit,tonight\n2026-01-02,5,5\n2026-01-03,2,-3\n2026-01-04,9,7"));
    assert!(warned("date,in,out,net\n2026-01-02,10,15,5\n2026-01-03,10,7,2\n2026-01-04,10,17,9"));
    assert!(!warned("date,in,out,net,bankroll\n2026-01-02,10,15,5,105\n2026-01-03,10,7,-3,102"));
}

#[test]
fn transfers_are_told_from_games_by_their_words() {
    let kind = |header: &str, label: &str| {
        let mut log = Log::in_memory();
        import(&mut log, &format!("date,{header},net\n2026-01-02,{label},-5"), &[]).unwrap();
        log.books(&Filter::default())
            .unwrap()
            .transactions
            .pop()
            .map_or("session", |it| it.kind.name())
    };
    for (header, label, wanted) in [
        ("action", "Deposit (Player)", "deposit"),
        ("venue", "Deposit via bank", "deposit"),
        ("type", "Money Transfer Sent", "withdrawal"),
        ("variant", "Deposit/Payout", "withdrawal"),
        ("variant", "Costs", "expense"),
        ("type", "Jackpot Sit & Go", "session"),
        ("type", "Deposit Freeroll", "session"),
        ("venue", "Jackpot", "session"),
        ("venue", "Bonus Club", "session"),
        ("note", "deposit was lost again today", "session"),
    ] {
        assert_eq!(kind(header, label), wanted, "{label}");
    }
}

#[test]
fn a_column_is_numbers_only_if_all_of_it_is() {
    let mut log = Log::in_memory();
    let csv = "date;net;Hours slept;Sold %;seatNo;Ticket;;sold\n2026-01-02;1;7,5;30%;4;007;x;a\n2026-01-03;1;8;-;bar;12;;";
    import(&mut log, csv, &[]).unwrap();
    assert_eq!(
        serde_json::to_string(&stored(&mut log)[0].labels.fields).unwrap(),
        r#"{"column_7":"x","hours_slept":7.5,"seat_no":"4","sold":30,"sold_2":"a","ticket":"007"}"#
    );
}

#[test]
fn columns_without_a_header_go_by_number() {
    let csv = "Poker\n2026-01-02,Loft,10\n2026-01-03,Casino,20\nTotal,,30";
    assert_eq!(read(csv, &["Date=1", "net=3"]), "2026-01-02 10; 2026-01-03 20");
}

#[test]
fn an_end_has_its_own_date_if_the_file_gives_one() {
    let csv = "Start Date,Start Time,End Date,End Time,Net\n2026-01-02,20:00,2026-01-04,02:00,5";
    assert_eq!(read(csv, &[]), "2026-01-02 5 in 30");
}

#[test]
fn invisible_differences_in_text_do_not_make_a_new_session() {
    let mut log = Log::in_memory();
    for (venue, added) in [("Cafe\u{301}\u{a0}Nord", 1), ("Café Nord", 0)] {
        let csv = format!("date,venue,net\n2026-01-02,{venue},5");
        assert_eq!(import(&mut log, &csv, &[]).unwrap().added, added);
    }
}

#[test]
fn encodings_do_not_matter() {
    let text = "date;venue;net\n2026-01-02;Café;5 €\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = encoding_rs::WINDOWS_1252.encode(text).0;
    let country = crate::platform::Country::of_locales(&["fr-FR".to_owned()]);
    let opening = Opening { sheet: None, encoding: None, country, numbers: Numbers::AsFormatted };
    for bytes in [format!("\u{feff}{text}").as_bytes(), &utf16, &windows] {
        assert!(matches!(Source::of(bytes, opening), Ok(Source::Text(read, _)) if read == text));
    }
}

#[test]
fn a_doubt_names_its_line_and_its_way_out() {
    for (csv, wanted) in [
        ("date,net\r\n\r\n2026-01-02,10\r\n\r\n2026-01-03,lots", "line 5|lots"),
        ("2026-01-02,10\n2026-01-03,20", "--date|--column date=1|--column net=2"),
        ("date,net\n2026-01-02,10\ndate,hours,net\n2026-01-03,2,20", "line 3"),
        ("date,net\n2026-02-30,10", "line 2|2026-02-30"),
        ("date,venue,net\n2026-01-02,Loft,", "line 2|no result"),
        ("date,venue,net\n2026-01-02,A,1\n2026-01-03,B,1\n,Grand Casino,2", "line 4|no date"),
        ("date,net\n2026-01-02,10\n,7", "line 3|no date"),
        ("date,net\n2026-01-02,1,200.50", "line 2|200.50"),
        ("date,net,note\n2026-01-02,1,\"open\n2026-01-03,2,x", "line 2|quote"),
        ("date,buy,cash\n2026-01-02,10,5\n2026-01-03,10", "line 3|no result"),
        ("date,net\n13/01/26,1\n01/14/26,1", "line 2|line 3"),
        ("date;net\n2026-01-02;1,5\n2026-01-03;2.5", "line 2|line 3"),
        ("date,net\n2026-01-02,1.234", "--decimal"),
        ("date,Ann,Ben\n01/02/26,5,-5", "--dates|--player Ann|--player Ben"),
        ("date,duration,net\n2026-01-02,240,5", "--column minutes="),
        ("date,buy-in,winnings\n2026-01-02,10,50", "--column cash_out="),
        ("date,net,net\n2026-01-02,10,50", "--column net=2"),
        ("quand,combien\n2026-01-02,10", "--column date=|--column net="),
        ("date,buy,cash\n2026-01-02,$10,€50", "line 2|USD|EUR"),
        ("date,start,end,net\n2026-01-02,21:00,0.25,5", "line 2|fraction of a day"),
        ("date,net\n21/07,5", "line 2|--year"),
        (
            "date,money in,money out,balance\n2026-01-02,50,20,130\n2026-01-03,10,40,100\n2026-01-04,25,20,105",
            "--column 'buy_in=money out'",
        ),
        (LEDGER, "--unit|--player"),
        ("", "no table"),
    ] {
        let said = read(csv, &[]);
        assert!(wanted.split('|').all(|part| said.contains(part)), "{csv}\n{said}");
    }
}

#[test]
fn a_group_may_run_down_across_or_sideways() {
    for csv in [
        "date,player,net\n2026-01-02,Ann,5\n2026-01-02,Ben,-5\n2026-01-09,Ben,0\n2026-01-16,ANN,0",
        ",Ann,Ben,Total\n2026-01-02,5,-5,0\n2026-01-09,,0,0\n2026-01-16,0,,0",
        "Player,2026-01-02,2026-01-09,2026-01-16,Total\nAnn,5,,0,5\nBen,-5,0,,-5",
    ] {
        assert_eq!(read(csv, &["player=ann"]), "2026-01-02 5; 2026-01-16 0", "{csv}");
        assert!(read(csv, &["player=Anne"]).contains("did you mean Ann?"), "{csv}");
    }
}

#[test]
fn a_ledger_follows_the_id_through_a_change_of_name() {
    let renamed = LEDGER.replacen("Elyse", "Lucky", 1);
    assert_eq!(read(&renamed, &["player=Elyse", "unit=cents"]), "2025-06-07 31.50 in 3.25");
    assert_eq!(read(LEDGER, &["player=Fox", "unit=whole"]), "2025-06-07 -1725");
}

#[test]
fn importing_again_adds_nothing_after_an_edit_or_in_another_zone() {
    let mut log = Log::in_memory();
    let settings = ["player=Elyse", "unit=cents"];
    import(&mut log, LEDGER, &settings).unwrap();
    let rename = |draft: &mut Draft| {
        draft.labels.venue = Some("Online".into());
        Ok(())
    };
    log.edit(SessionId(1), &TimeZone::UTC, rename).unwrap();
    let west = TimeZone::fixed(Offset::constant(-8));
    let again = import_in(&mut log, &west, LEDGER.as_bytes(), &settings).unwrap();
    assert_eq!((again.added, again.already_there), (0, 1));
    assert!(log.undo().unwrap().starts_with("the edit"));
}

fn any_text() -> impl Strategy<Value = Option<String>> {
    let awkward = prop::sample::select(&["Total", "n/a", "Deposit", "-", "2026-01-02", "date"][..]);
    prop::option::of(
        awkward
            .prop_map(String::from)
            .boxed()
            .prop_union(r#"[-=@'",;\\u0a1é \t\r\n\x00\x1b]{0,8}"#.boxed()),
    )
}

fn any_field() -> impl Strategy<Value = Option<FieldValue>> {
    prop_oneof![
        any_text().prop_map(|text| text.map(FieldValue::Text)),
        r#"8|-1\.5|true|FALSE|null|"a"|007"#.prop_map(|text| Some(FieldValue::Text(text))),
        any::<i64>().prop_map(|whole| Some(FieldValue::Whole(whole))),
        prop_oneof![Just(8.0), -1e20..1e20].prop_map(|float| Some(FieldValue::Float(float))),
        any::<bool>().prop_map(|truth| Some(FieldValue::Bool(truth))),
    ]
}

prop_compose! {
    fn any_draft()(
        day in 1i8..29,
        times in [prop::option::of((0..24, 0..60)), prop::option::of((0..24, 0..60))],
        seconds in prop::option::of(0..400_000),
        amounts in [prop::option::of(0..10_000_000i128), prop::option::of(0..200i128)],
        currency in prop::option::of("EUR|USD|CHIPS"),
        [venue, game, stakes, kind, note, tag, table] in prop::array::uniform7(any_text()),
        own in prop::collection::vec(("[a-c=;é]{1,3}", any_field()), 0..3),
        rounds in prop::collection::vec(0..99i64, 0..3),
    ) -> Draft {
        let [start, end] = times.map(|time| parse_when(&format!("{}:{:02}", time?.0, time?.1)).ok());
        let [buy_in, cash_out] = amounts.map(|cents| Amount::from_cents(cents?).ok());
        let cards = |round| if round % 2 == 0 { "AS 10D".parse::<Cards>() } else { "5 9 11".parse() };
        let hand = |&round| Hand { round: Some(round), net: buy_in, note: note.clone(), ..Hand::of(cards(round).unwrap()) };
        let tables: Vec<_> = table.filter(|table| !table.trim().is_empty()).into_iter().collect();
        let mut fields = Fields::new();
        own.into_iter().for_each(|(name, value)| set_field(&mut fields, &name, value).unwrap());
        Draft {
            date: Some(jiff::civil::date(2026, 3, day)),
            played: seconds.and_then(|seconds| from_hours(f64::from(seconds) / 3600.0).ok()),
            currency: currency.and_then(|code| code.parse().ok()),
            net: buy_in.and(cash_out).is_none().then_some(cash_out.unwrap_or_default().negated()),
            play: Play { tables, hands: rounds.iter().map(hand).collect(), rounds },
            labels: Labels { venue, game, stakes, kind, note, tags: tag.into_iter().collect(), fields },
            start, end, buy_in, cash_out,
            ..Draft::default()
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_export_imports_back_to_the_same_log(drafts in prop::collection::vec(any_draft(), 0..5)) {
        let mut log = Log::in_memory();
        let mut copy = Log::in_memory();
        let pacific = TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").unwrap();
        // Without a home currency, a plain amount would refuse a later one that has a currency.
        let (plain, named): (Vec<_>, Vec<_>) = drafts.into_iter().partition(|it| it.currency.is_none());
        for draft in named.into_iter().chain(plain) {
            log.add(draft, &pacific).unwrap();
        }
        let csv = export::sessions(&stored(&mut log)).unwrap();
        import(&mut copy, &csv, &[]).unwrap();
        let without_ids = |log: &mut Log| {
            stored(log).into_iter().map(|it| Session { id: SessionId(0), ..it }).collect::<Vec<_>>()
        };
        prop_assert_eq!(without_ids(&mut copy), without_ids(&mut log));
        prop_assert_eq!(import(&mut log, &csv, &[]).unwrap().added, 0);
    }

    #[test]
    fn no_bytes_cause_a_panic_or_half_an_import(
        sample in prop::sample::select(&[
            LEDGER,
            include_str!("../../../tests/fixtures/import/pbt_export.csv"),
            include_str!("../../../tests/fixtures/import/sheet_with_totals.csv"),
            include_str!("../../../tests/fixtures/import/home_wide.csv"),
        ][..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), r#"[-,;"\n.:/e9€(]{1,3}|9{20}|(?s:.)"#), 1..6),
        raw in prop::collection::vec(any::<u8>(), 0..2),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, text) in damage {
            let at = place.index(bytes.len());
            bytes.splice(at..=at, text.bytes().chain(raw.clone()));
        }
        for settings in [&[][..], &["player=Elyse", "unit=cents", "dates=mdy"]] {
            let mut log = Log::in_memory();
            let added = import_in(&mut log, &TimeZone::UTC, &bytes, settings).map_or(0, |it| it.added);
            prop_assert_eq!(stored(&mut log).len(), added);
        }
    }
}

#[test]
fn a_correction_is_made_even_if_the_short_words_for_it_are_the_same() {
    let mut log = Log::in_memory();
    import(&mut log, "date,buy_in,net\n2026-01-02,100,-50\n2026-01-03,100,20", &[]).unwrap();

    let changed = "date,buy_in,net\n2026-01-02,200,-50\n2026-01-03,100,20";
    assert_eq!(
        import(&mut log, changed, &[]).unwrap().corrections,
        ["line 2, session 1 of 2026-01-02: result buy_in 100, net -50 → buy_in 200, net -50"]
    );
    assert_eq!(stored(&mut log)[0].buy_in.map(Amount::cents), Some(20_000));
}

#[test]
fn another_time_zone_corrects_no_time() {
    let mut log = Log::in_memory();
    import(&mut log, "date,start,net\n2026-01-02,19:00,-50", &[]).unwrap();

    let zone = TimeZone::fixed(Offset::constant(2));
    let summary = import_in(&mut log, &zone, b"date,start,net\n2026-01-02,19:00,-60", &[]).unwrap();
    assert_eq!(summary.corrections, ["line 2, session 1 of 2026-01-02: result -50 → -60"]);
}
