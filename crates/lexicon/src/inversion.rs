//! Restores the natural order of a term that an index has turned round: `Failure, Heart` gives `Heart Failure`.
//!
//! Authors write the natural order, so it is one of the [spellings](crate::spellings) under which a term is known.

/// The natural order of an inverted term, or `None` if its commas mean something else.
pub fn natural_order(term: &str) -> Option<String> {
    // A comma without a space, as in `1,2-propanediol`, is part of a word.
    let (_, last) = term.rsplit_once(", ")?;
    let mut words = last.split_whitespace();
    let is_conjunction = |word: &str| {
        ["and", "or", "&"]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
    };
    // `Hand, Foot and Mouth Disease` is a list that goes on to its noun; `Neoplasms, Head and Neck` is not.
    let is_list = match words.position(is_conjunction) {
        Some(0) => true,
        Some(_) => words.count() > 1,
        None => false,
    };
    (!is_list).then(|| term.rsplit(", ").collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::natural_order;

    #[test]
    fn only_inversions_are_turned_round() {
        for (term, expected) in [
            ("Failure, Heart", Some("Heart Failure")),
            ("Leukemia, Myeloid, Acute", Some("Acute Myeloid Leukemia")),
            ("Neoplasms, Head and Neck", Some("Head and Neck Neoplasms")),
            ("Hand, Foot and Mouth Disease", None),
            ("Hand, Foot, and Mouth Disease", None),
            ("1,2-propanediol", None),
        ] {
            assert_eq!(natural_order(term).as_deref(), expected, "{term}");
        }
    }
}
