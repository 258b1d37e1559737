//! How bytes become text.
//!
//! A data file may be in any encoding. Source code and streams are UTF-8, or what their byte order
//! mark says. Bytes that do not fit are an error that names their line, never a replacement sign.

use std::io::{self, BufRead};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::guard;

/// Without a Western domain to go by, the detector reads `£100` as `Ł100`.
const DOMAIN_HINT: &[u8] = b"de";

pub fn decode_source(bytes: &[u8]) -> io::Result<String> {
    let text = decode(bytes, UTF_8)?;
    if text.contains('\0') { Err(not_text()) } else { Ok(text) }
}

/// A data file, in the encoding that the user has named, if any, and with the one that was used.
pub fn decode_data_as(
    bytes: &[u8],
    named: Option<&'static Encoding>,
) -> io::Result<(String, &'static Encoding)> {
    let marked = Encoding::for_bom(bytes).map(|(marked, _)| marked);
    let encoding =
        named.map_or_else(|| data_encoding(|| Ok(bytes)), |named| Ok(marked.unwrap_or(named)))?;
    Ok((decode(bytes, encoding)?, encoding))
}

/// A byte order mark wins over `encoding`.
fn decode(bytes: &[u8], encoding: &'static Encoding) -> io::Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((encoding, 0));
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
        Some(text) => Ok(text.into_owned()),
        None => {
            let mut lines = super::LineReader::in_encoding(bytes, encoding);
            while lines.next_line()?.is_some() {}
            Err(not_text())
        }
    }
}

/// The encoding of a data file, which `open` reads from its start.
pub(super) fn data_encoding<R: BufRead>(
    open: impl Fn() -> io::Result<R>,
) -> io::Result<&'static Encoding> {
    let mut file = open()?;
    let start = file.fill_buf()?;
    let start = &start[..start.len().min(1024)];
    // The detector knows neither byte order marks nor UTF-16.
    let evident = match start {
        [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(start).map(|(marked, _)| marked),
    };
    if evident.unwrap_or(UTF_8).decode(start).0.matches('\0').count() >= 4 {
        return Err(not_text());
    }
    if let Some(encoding) = evident {
        return Ok(encoding);
    }
    // The detector would say so too, but many times more slowly.
    if is_utf8(file)? {
        return Ok(UTF_8);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    each_piece(open()?, |piece| {
        detector.feed(piece, piece.is_empty());
        true
    })?;
    Ok(detector.guess(Some(DOMAIN_HINT), Utf8Detection::Deny))
}

fn is_utf8(file: impl BufRead) -> io::Result<bool> {
    let mut decoder = UTF_8.new_decoder_without_bom_handling();
    let mut text = vec![0; 2 * PIECE];
    each_piece(file, |piece| {
        let (result, ..) =
            decoder.decode_to_utf8_without_replacement(piece, &mut text, piece.is_empty());
        result == DecoderResult::InputEmpty
    })
}

/// How many bytes are looked at between two checks of the limits.
pub(super) const PIECE: usize = 1 << 15;

/// Whether `accepts` takes every piece of the file. The last piece is empty.
fn each_piece(mut file: impl BufRead, mut accepts: impl FnMut(&[u8]) -> bool) -> io::Result<bool> {
    loop {
        guard::check().map_err(io::Error::other)?;
        let piece = file.fill_buf()?;
        let length = piece.len().min(PIECE);
        let is_accepted = accepts(&piece[..length]);
        if length == 0 || !is_accepted {
            return Ok(is_accepted);
        }
        file.consume(length);
    }
}

fn not_text() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it is not text; if it is, save it as UTF-8")
}

pub(super) fn malformed(line: usize, encoding: &'static Encoding) -> io::Error {
    let message = format!("line {line} is not {} text; save it as UTF-8", encoding.name());
    io::Error::new(io::ErrorKind::InvalidData, message)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn western_sheets_keep_their_letters_and_signs() {
        let cells = "£100|-£15|12,50 €|¥500|Köln|Café|Café Müller|Jürgen|Straße|São Paulo|Peña|Città|\
                     Århus|Tromsø|Malmö|Liège|Château|Zoë|½/1|1–2|Ann’s|“home”|1\u{a0}200|±0|×2|Nº 5|Œuf";
        let cells: Vec<&str> = cells.split('|').collect();
        for (first, second) in cells.iter().flat_map(|a| cells.iter().map(move |b| (a, b))) {
            let text =
                format!("Date;Ort;Gewinn\r\n09.01.2026;{first};1\r\n16.01.2026;{second};2\r\n");
            assert_eq!(decode_data_as(&WINDOWS_1252.encode(&text).0, None).unwrap().0, text);
        }
    }

    #[test]
    fn other_scripts_are_told_apart() {
        for (encoding, text) in [
            (WINDOWS_1251, "Дата;Место;Прибыль\n09.01.2026;Казино Сочи;100\n"),
            (SHIFT_JIS, "日付,場所,純利益\n2026-01-09,東京のクラブ,100\n"),
        ] {
            assert_eq!(decode_data_as(&encoding.encode(text).0, None).unwrap().0, text);
        }
    }

    #[test]
    fn source_that_is_not_utf8_names_its_line() {
        let error = decode_source(b"1\r\n2\r\"Caf\xe9\"\n").unwrap_err();
        assert_eq!(error.to_string(), "line 3 is not UTF-8 text; save it as UTF-8");
    }
}
