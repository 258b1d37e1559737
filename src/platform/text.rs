//! How bytes become text.
//!
//! A byte order mark always decides. Without one, source code is UTF-8, and a data file is in the
//! encoding that the user names, or else in the detector's guess. Bytes that do not fit are an
//! error that names their line, never a replacement sign.

use std::borrow::Cow;
use std::io;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::{Country, LineReader};

/// How much of a data file the detector sees.
pub(super) const SAMPLE_BYTES: usize = 1 << 20;

/// `text` with its line ends spelt out, so that within a message it cannot start a line of its own.
pub fn one_line(text: &str) -> Cow<'_, str> {
    const ENDS: [(char, &str); 4] =
        [('\n', "\\n"), ('\r', "\\r"), ('\u{2028}', "\\u2028"), ('\u{2029}', "\\u2029")];

    let mut line = Cow::Borrowed(text);
    for (end, spelling) in ENDS {
        if line.contains(end) {
            line = line.replace(end, spelling).into();
        }
    }
    line
}

#[derive(Debug, thiserror::Error)]
#[error("encoding is a name such as utf-8, windows-1251 or shift_jis, not {0:?}")]
pub struct UnknownEncoding(String);

/// The encoding that has this label in the WHATWG's standard.
pub fn encoding_named(label: &str) -> Result<&'static Encoding, UnknownEncoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| UnknownEncoding(label.to_owned()))
}

/// The text's bytes in an encoding. `is_start` is whether they begin a file.
pub fn encode(text: &str, encoding: &'static Encoding, is_start: bool) -> io::Result<Vec<u8>> {
    // encoding_rs does not write UTF-16, and without its mark that would not be read back.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let units = is_start.then_some(0xfeff).into_iter().chain(text.encode_utf16());
        let in_order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(units.flat_map(in_order).collect());
    }

    let (bytes, _, has_misfit) = encoding.encode(text);
    if has_misfit {
        let misfit = text.chars().find(|letter| encoding.encode(&letter.to_string()).2);
        let why = format!("{} has no {:?}", encoding.name(), misfit.unwrap_or_default());
        return Err(io::Error::other(why));
    }
    Ok(bytes.into_owned())
}

/// How one file is read.
#[derive(Debug, Clone, Copy)]
pub struct Decoding {
    pub encoding: &'static Encoding,
    /// Whether the user has named an encoding.
    is_named: bool,
}

impl Decoding {
    /// For source code and pipes, where nothing is guessed.
    pub(super) fn without_guessing(named: Option<&'static Encoding>) -> Self {
        Self { encoding: named.unwrap_or(UTF_8), is_named: named.is_some() }
    }

    /// For a data file. `start` is all of the file, or more than [`SAMPLE_BYTES`] of it.
    pub fn of_data(
        start: &[u8],
        named: Option<&'static Encoding>,
        country: Option<Country>,
    ) -> Self {
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        let encoding = marked.or(named).unwrap_or_else(|| guess(start, country));
        Self { encoding, is_named: named.is_some() }
    }

    pub fn decode(self, bytes: &[u8]) -> io::Result<String> {
        let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((self.encoding, 0));
        let body = &bytes[mark_length..];

        let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(body) else {
            return Err(first_malformed_line(bytes, encoding));
        };
        self.check(&text)?;
        Ok(text.into_owned())
    }

    /// Refuses decoded text that cannot be what the file meant.
    pub(super) fn check(self, text: &str) -> io::Result<()> {
        // UTF-16 without a mark, and most binary files, decode without a fault, but with NULs.
        if !self.is_named && text.contains('\0') {
            return Err(misfit(
                "it holds a NUL character, so it is not text, or is UTF-16 without a byte order mark",
            ));
        }
        Ok(())
    }

    /// A script's warning of a guess. Nearly any bytes fit an older encoding, so no error can tell
    /// that the guess was wrong.
    pub fn doubt(self) -> Option<String> {
        let is_unicode = [UTF_8, UTF_16LE, UTF_16BE].contains(&self.encoding);
        if self.is_named || is_unicode {
            return None;
        }

        let name = self.encoding.name();
        Some(format!("it is read as {name}; if its letters look wrong, give the option `encoding`"))
    }
}

pub fn decode_source(bytes: &[u8]) -> io::Result<String> {
    Decoding::without_guessing(None).decode(bytes)
}

fn guess(start: &[u8], country: Option<Country>) -> &'static Encoding {
    let sample = &start[..start.len().min(SAMPLE_BYTES)];
    // The sample may end inside a character, which is a fault only if the file ends there too.
    let is_whole_file = sample.len() == start.len();

    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, is_whole_file);
    detector.guess(country.as_ref().map(Country::domain), Utf8Detection::Allow)
}

/// Decoding all at once does not tell where it failed, so this reads again by lines.
fn first_malformed_line(bytes: &[u8], encoding: &'static Encoding) -> io::Error {
    let mut lines = LineReader::in_encoding(bytes, encoding);
    loop {
        match lines.next_line() {
            Ok(Some(_)) => {}
            Ok(None) => return misfit(&format!("it is not {} text", encoding.name())),
            Err(error) => return error,
        }
    }
}

pub(super) fn malformed(line: usize, encoding: &'static Encoding) -> io::Error {
    misfit(&format!("line {line} is not {} text", encoding.name()))
}

fn misfit(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{cause}; save it as UTF-8"))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn read(bytes: &[u8], locale: &str) -> io::Result<String> {
        let country = Country::of_locales(&[locale.to_owned()]);
        Decoding::of_data(bytes, None, country).decode(bytes)
    }

    #[test]
    fn western_sheets_keep_their_letters_and_signs_in_a_western_country() {
        let cells = "£100|-£15|12,50 €|¥500|Köln|Café|Café Müller|Jürgen|Straße|São Paulo|Peña|Città|\
                     Århus|Tromsø|Malmö|Liège|Château|Zoë|½/1|1–2|Ann’s|“home”|1\u{a0}200|±0|×2|Nº 5|Œuf";
        for first in cells.split('|') {
            for second in cells.split('|') {
                let text =
                    format!("Date;Ort;Gewinn\r\n09.01.2026;{first};1\r\n16.01.2026;{second};2\r\n");
                assert_eq!(read(&WINDOWS_1252.encode(&text).0, "en-GB").unwrap(), text);
            }
        }
    }

    #[test]
    fn the_country_decides_between_encodings_that_both_fit() {
        let bytes = WINDOWS_1250.encode("Date;Venue\n2026-01-09;Łódź\n").0;
        assert!(read(&bytes, "pl-PL").unwrap().contains("Łódź"));
        assert!(read(&bytes, "de-DE").unwrap().contains("£ódŸ"));
    }

    #[test]
    fn other_scripts_are_told_apart_without_a_country() {
        for (encoding, text) in [
            (WINDOWS_1251, "Дата;Место;Прибыль\n09.01.2026;Казино Сочи;100\n"),
            (SHIFT_JIS, "日付,場所,純利益\n2026-01-09,東京のクラブ,100\n"),
        ] {
            assert_eq!(read(&encoding.encode(text).0, "C").unwrap(), text);
        }
    }

    #[test]
    fn a_character_may_lie_across_the_end_of_the_sample() {
        let text = "a".repeat(SAMPLE_BYTES - 1) + "♣\n";
        assert!(read(text.as_bytes(), "en-GB").unwrap().ends_with("a♣\n"));
    }

    #[test]
    fn bytes_beyond_the_sample_must_fit_the_guess() {
        let bytes = [&b"a".repeat(SAMPLE_BYTES)[..], b"\nK\xf6ln\n"].concat();
        let error = read(&bytes, "de-DE").unwrap_err();
        assert_eq!(error.to_string(), "line 2 is not UTF-8 text; save it as UTF-8");
    }

    #[test]
    fn utf16_without_a_mark_is_read_only_when_it_is_named() {
        let text = "Köln;5 €\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();

        for (bytes, encoding) in [(little, UTF_16LE), (big, UTF_16BE)] {
            let error = read(&bytes, "de-DE").unwrap_err();
            assert!(error.to_string().contains("UTF-16 without a byte order mark"), "{error}");

            let named = Decoding::of_data(&bytes, Some(encoding), None);
            assert_eq!(named.decode(&bytes).unwrap(), text);
        }
    }

    #[test]
    fn a_mark_wins_over_a_named_encoding() {
        let bytes = "\u{feff}Köln".as_bytes();
        let decoding = Decoding::of_data(bytes, Some(WINDOWS_1251), None);
        assert_eq!(decoding.decode(bytes).unwrap(), "Köln");
    }

    #[test]
    fn source_that_is_not_utf8_names_its_line() {
        let error = decode_source(b"1\r\n2\r\"Caf\xe9\"\n").unwrap_err();
        assert_eq!(error.to_string(), "line 3 is not UTF-8 text; save it as UTF-8");
    }
}
