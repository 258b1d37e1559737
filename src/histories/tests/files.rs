//! Files as they are really saved, folders and zips.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{ALL_IN, changed, read, read_as, read_path, reasons};
use crate::histories::{OnlineHand, Why, holds_histories};
use crate::platform::native;

fn numbered(number: usize) -> String {
    ALL_IN.replace("#7001", &format!("#{number}"))
}

fn numbers(hands: &[OnlineHand]) -> Vec<i64> {
    hands.iter().map(|hand| hand.id.number).collect()
}

fn zipped(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn line_ends_marks_and_encodings_make_no_difference() {
    let text = changed(ALL_IN, &[("wren", "zoë"), ("$", "€"), (" USD", "")]);
    let expected = read(&text).0;
    assert_eq!(expected[0].currency().unwrap().code(), "EUR");

    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 6] = [
        text.replace('\n', " \r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\n\n").into(),
        format!("\u{feff}{}", text.trim_end()).into(),
        encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        utf16,
    ];
    for bytes in saved {
        assert_eq!(read_as(&bytes, Some("ZOË")).unwrap().0, expected);
    }
}

#[test]
fn hands_are_cut_at_their_headers_whatever_is_between() {
    for site in ["PokerStars Hand #", "Poker Hand #HD"] {
        for between in ["", "\u{feff}", "\n\nHand #2:\n", "\n*********** # 2 **************\n"] {
            let hands = [1, 2].map(|number| numbered(number).replace("PokerStars Hand #", site));
            let (hands, findings) = read(format!("{}{between}{}", hands[0].trim_end(), hands[1]));
            assert_eq!(numbers(&hands), [1, 2], "{site}{between}");
            assert_eq!(findings.left_out, []);
        }
    }
}

#[test]
fn hands_are_found_across_the_pieces_of_a_long_file() {
    let folded = ALL_IN.replace("wren: shows", "wren: mucks");
    let hands: String =
        (0..400).map(|number| folded.replace("#7001", &format!("#{number}"))).collect();
    let junk = ["#".repeat(70_000), "\nno hand".repeat(20_000)].concat();

    let (hands, findings) = read(format!("{junk}\n{hands}{junk}\n{}", numbered(400)));
    assert_eq!(numbers(&hands), Vec::from_iter(0..=400));
    assert_eq!(findings.left_out, []);
}

#[test]
fn a_hand_counts_once_and_a_whole_copy_wins() {
    let cut = &ALL_IN[..400];
    assert_eq!(reasons(format!("{cut}\n{cut}")), [Why::CutOff]);

    for text in [format!("{cut}{ALL_IN}{ALL_IN}"), format!("{ALL_IN}{ALL_IN}{cut}")] {
        let (hands, findings) = read(&text);
        assert_eq!([hands.len(), findings.repeated, findings.left_out.len()], [1, 1, 0]);
        assert_eq!(read_as(&text, Some("fern")).unwrap().1.left_out, []);
    }

    let series = ["Poker Hand #HD", "Poker Hand #RC", "Poker Hand #", "PokerStars Hand #"];
    assert_eq!(read(series.map(|it| ALL_IN.replace("PokerStars Hand #", it)).concat()).0.len(), 4);
}

#[test]
fn a_hand_is_cut_off_wherever_it_ends_before_its_fees() {
    let whole_from = ALL_IN.find("Rake $2.5").unwrap() + "Rake $2.5".len();
    for length in ALL_IN.find(':').unwrap() + 1..whole_from {
        assert_eq!(reasons(&ALL_IN[..length]), [Why::CutOff], "{}", &ALL_IN[..length]);
    }
    assert_eq!(read(&ALL_IN[..whole_from]).0.len(), 1);
    assert_eq!(
        reasons(format!("{}\nHand cancelled\n*** SUMMARY ***\n", &ALL_IN[..260])),
        [Why::Cancelled]
    );
}

#[test]
fn several_heroes_at_one_site_are_a_question_that_names_them_all() {
    let of = |name: &str, number| numbered(number).replace("to wren", &format!("to {name}"));
    let text = [of("wren", 1), of("moss", 1), of("otter 9", 2)].concat();
    let error = read_as(&text, None).unwrap_err().to_string();
    assert!(error.ends_with("at PokerStars: wren, moss, otter 9"), "{error}");
    assert_eq!(numbers(&read_as(&text, Some("moss")).unwrap().0), [1, 2]);

    let two_sites = [of("wren", 1), of("moss", 1).replace("PokerStars", "Poker")].concat();
    assert_eq!(read(two_sites).0.len(), 2);
}

#[test]
fn other_sites_and_languages_are_named() {
    for (first_line, why) in [
        ("Winamax Poker - CashGame - HandId: #1-2-3 - Holdem", Why::OtherSite("Winamax")),
        (
            "#Game No : 123456789\n***** 888poker Hand History for Game 1",
            Why::OtherSite("888poker"),
        ),
        ("Run It Once Poker Hand #1234567: Hold'em", Why::OtherSite("Run It Once")),
        ("Pond Club Hand #1234567: Hold'em", Why::OtherSite("another site")),
        ("Mão PokerStars #1234567: Hold'em No Limit", Why::OtherLanguage("Portuguese")),
        ("PokerStars Hand Nr. 1234567: Hold'em", Why::OtherLanguage("German")),
    ] {
        let text = format!("{first_line}\nSeat 1: wren\n").repeat(2);
        let findings = read(&text).1;
        assert_eq!(
            findings.left_out.iter().map(|it| (it.why, it.count)).collect::<Vec<_>>(),
            [(why, 1)]
        );
        assert!(findings.refusal("a".as_ref()).unwrap().contains("A script can read"));
    }

    let (hands, findings) = read(format!("{ALL_IN}Mão PokerStars #1234567: Hold'em\n"));
    assert_eq!(hands.len(), 1);
    assert_eq!(findings.left_out[0].to_string(), "1 file in Portuguese (made-up.txt)");
    assert_eq!(findings.refusal("a".as_ref()), None);
}

#[test]
fn a_folder_is_read_by_name_with_its_folders_and_zips() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, third, fourth] = [1, 2, 3, 4].map(numbered);
    let stored = zipped(CompressionMethod::Stored, &[("x/3.txt", third.as_bytes())]);
    let deflated =
        zipped(CompressionMethod::Deflated, &[("2.txt", second.as_bytes()), ("in.zip", &stored)]);

    fs::create_dir(folder.path().join("b")).unwrap();
    for (name, bytes) in [
        ("c.txt", fourth.as_bytes()),
        ("b/stored.zip", &stored),
        ("b/deflated.zip", &deflated),
        ("a.txt", first.as_bytes()),
        (".DS_Store", b"\0\0\0\x01Bud1"),
        ("empty.txt", b""),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("b/up")).unwrap();

    let (hands, findings) = read_path(&native::platform().files, folder.path(), None).unwrap();
    assert_eq!(numbers(&hands), [1, 2, 3, 4]);
    assert_eq!(findings.repeated, 0);
    assert!(findings.left_out[0].to_string().ends_with("deflated.zip/in.zip)"));
}

#[test]
fn a_damaged_zip_is_an_error() {
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        let zip = zipped(method, &[("a.txt", ALL_IN.as_bytes())]);
        let mut flipped = zip.clone();
        flipped[150] ^= 1;

        for damaged in [&flipped, &zip[..200]] {
            assert!(read_as(damaged, None).unwrap_err().to_string().contains("the zip is damaged"));
        }
    }
}

#[test]
fn a_sheet_is_no_history_even_if_it_quotes_one() {
    let folder = tempfile::tempdir().unwrap();
    let zip =
        zipped(CompressionMethod::Deflated, &[("readme", b"hello"), ("a.txt", ALL_IN.as_bytes())]);
    let sheet = format!("date,venue,net,note\n2026-03-06,PokerStars,5,\"{ALL_IN}\"\n");

    for (name, bytes, expected) in [
        ("a.txt", ALL_IN.as_bytes(), true),
        ("a.csv", ALL_IN.as_bytes(), true),
        ("a.zip", &zip, true),
        ("a.xlsx", &zip, false),
        ("b.csv", sheet.as_bytes(), false),
        ("b.txt", b"venue;net\nPokerStars #1234567;5\nHome Game #20260306;7\n", false),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        assert_eq!(holds_histories(&native::platform().files, &path), expected, "{name}");
    }
}
