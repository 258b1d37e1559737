//! The user's country, which tells the detector of encodings what to expect.

/// A country, by its top-level domain. That is always two lower-case ASCII letters, which matters:
/// the detector panics on capitals, dots and anything that is not ASCII.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Country([u8; 2]);

impl Country {
    /// The country in a user's locales, which are BCP 47 tags with the preferred one first.
    pub fn of_locales(locales: &[String]) -> Option<Self> {
        let own_language = language_of(locales.first()?);

        // In "pl, en-US", English is only a fallback, and says nothing of where the user lives.
        locales
            .iter()
            .filter(|locale| language_of(locale) == own_language)
            .find_map(|locale| Self::of_locale(locale))
    }

    fn of_locale(locale: &str) -> Option<Self> {
        // A script may stand before the region, as in sr-Latn-RS.
        let region = locale.split('-').skip(1).find(|part| part.len() != 4)?;

        match region.to_ascii_lowercase().as_bytes() {
            // The one country whose domain is not its code.
            b"gb" => Some(Self(*b"uk")),
            &[first @ b'a'..=b'z', second @ b'a'..=b'z'] => Some(Self([first, second])),
            _ => None,
        }
    }

    pub(super) fn domain(&self) -> &[u8] {
        &self.0
    }
}

fn language_of(locale: &str) -> &str {
    locale.split_once('-').map_or(locale, |(language, _)| language)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn country_of(locales: &str) -> Option<Country> {
        let locales: Vec<String> = locales.split_whitespace().map(str::to_owned).collect();
        Country::of_locales(&locales)
    }

    #[test]
    fn a_locale_gives_its_countrys_domain() {
        for (locales, domain) in [
            ("pl-PL", b"pl"),
            ("en-GB", b"uk"),
            ("sr-Latn-RS", b"rs"),
            ("ca-ES-valencia", b"es"),
            ("de en-US de-AT", b"at"),
            ("cs-CZ de-DE", b"cz"),
        ] {
            assert_eq!(country_of(locales), Some(Country(*domain)), "{locales}");
        }
    }

    #[test]
    fn a_locale_without_a_country_gives_none() {
        for locales in ["", "C", "POSIX", "pl", "pl en-US", "es-419", "en-u-ca-roc", "x-Ü", "x-.."]
        {
            assert_eq!(country_of(locales), None, "{locales}");
        }
    }
}
