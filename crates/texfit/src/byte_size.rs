//! Sizes in bytes, as people write them.

use std::{fmt, str::FromStr};

const UNITS: [(&str, u64); 7] = [
    ("GiB", 1 << 30),
    ("MiB", 1 << 20),
    ("KiB", 1 << 10),
    ("GB", 1_000_000_000),
    ("MB", 1_000_000),
    ("kB", 1_000),
    ("B", 1),
];

/// A number of bytes. It parses from text such as `4096`, `24MiB` or `1.5 mb`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteSize(pub u64);

impl FromStr for ByteSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        if number.contains(',') {
            return Err(format!("the comma in `{text}` is ambiguous; write 1500kB or 1.5MB, say"));
        }
        let not_a_size =
            || format!("`{text}` is not a size; write bytes, or a number with KiB, MiB, GiB, kB, MB or GB");
        let unit = if unit.is_empty() || unit.eq_ignore_ascii_case("bytes") { "B" } else { unit };
        let (_, unit_bytes) =
            UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)).ok_or_else(not_a_size)?;

        // Whole numbers keep 4.1MB at exactly 4,100,000.
        let (whole, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
        if *unit_bytes == 1 && !fraction.is_empty() {
            return Err(not_a_size());
        }
        let digits: u64 = format!("{whole}{fraction}").replace('_', "").parse().map_err(|_| not_a_size())?;
        let divisor = 10_u128.checked_pow(fraction.len() as u32).ok_or_else(not_a_size)?;
        let bytes = u128::from(digits) * u128::from(*unit_bytes) / divisor;
        u64::try_from(bytes).map(Self).map_err(|_| not_a_size())
    }
}

/// Rounded, in the largest binary unit that fits.
impl fmt::Display for ByteSize {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match UNITS[..3].iter().find(|(_, unit_bytes)| self.0 >= *unit_bytes) {
            Some((name, unit_bytes)) => format!("{:.2} {name}", self.0 as f64 / *unit_bytes as f64),
            None => format!("{} B", self.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_documented_spelling_parses() {
        let cases = [
            ("4096", 4096),
            ("24MiB", 24 << 20),
            ("24 mib", 24 << 20),
            ("2GIB", 2 << 30),
            ("3 kB", 3000),
            ("4.1MB", 4_100_000),
            ("1.5KiB", 1536),
            ("1gb", 1_000_000_000),
            ("12 bytes", 12),
        ];
        for (text, bytes) in cases {
            assert_eq!(text.parse(), Ok(ByteSize(bytes)), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_impossible_sizes_are_refused() {
        for text in ["", "MiB", "24M", "-1", "1,5MB", "1.500", "1e9", "99999999999999999GiB", "1.2.3MB"] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
    }
}
