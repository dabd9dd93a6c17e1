//! Removes what NLM and publishers add to titles and abstracts.

use medphrase_text::BOUNDARY;

/// A notice starts within this many bytes of a section's end.
const NOTICE_REACH: usize = 400;

/// Drops the translator's mark, and the placeholder for a missing title.
pub(crate) fn clean_title(title: &mut String) {
    if title.trim_matches(|mark: char| !mark.is_alphanumeric()).eq_ignore_ascii_case("not available") {
        title.clear();
    }
    remove_translators_mark(title);
}

/// Drops the notes of truncation and copyright at the end of a section.
pub(crate) fn clean_section(section: &mut String) {
    clean_title(section);
    if let Some(start) = memchr::memmem::find(section.as_bytes(), b"(ABSTRACT TRUNCATED") {
        let length = section[start..].find(')').map_or(0, |close| close + 1);
        if section[start + length..].trim() == "." && section[..start].trim_end().ends_with('.') {
            section.truncate(start);
        } else {
            section.replace_range(start..start + length, BOUNDARY.encode_utf8(&mut [0; 4]));
        }
    }
    let reach = (section.len().saturating_sub(NOTICE_REACH)..).find(|&at| section.is_char_boundary(at));
    let reach = reach.unwrap_or(0);
    if let Some(start) = copyright_start(&section[reach..].to_ascii_lowercase(), reach == 0) {
        section.truncate(reach + start);
    }
}

/// The mark is typed in many ways: `(author's transl)`, `(authors transl)`, `[AUTHOR'S TRANSL)`.
fn remove_translators_mark(text: &mut String) {
    const LONGEST: usize = "(author's  translation)].".len() + 4;
    let tail = &text.as_bytes()[text.len().saturating_sub(LONGEST)..];
    let Some(open) = tail.iter().rposition(|byte| b"([".contains(byte)) else { return };
    let start = text.len() - tail.len() + open;
    let inside = text[start + 1..].split([')', ']']).next().unwrap_or_default();
    let letters: String = inside.chars().filter(char::is_ascii_alphabetic).collect();
    if ["authorstransl", "authortransl"].iter().any(|mark| letters.eq_ignore_ascii_case(mark)) {
        let end = start + 1 + inside.len();
        let end = end + usize::from(text[end..].starts_with(')'));
        text.replace_range(text[..start].trim_end().len()..end, "");
    }
}

/// Where a copyright notice starts in the lower-cased `tail` of a section, which may be all of it.
fn copyright_start(tail: &str, is_whole: bool) -> Option<usize> {
    const CLAIMS: [&str; 3] = ["copyright", "©", "(c)"];
    const PUBLISHERS: [&str; 4] = ["inc.", "ltd.", "press.", "society."];
    const FORMULAS: [&str; 2] = ["all rights reserved", "is protected by copyright"];
    let sentence_start = |at: usize| {
        let before = &tail[..at];
        let after_stop = before.rfind(". ").map(|stop| stop + 2);
        after_stop.max(before.rfind(BOUNDARY)).or(is_whole.then_some(0))
    };
    // `contains` is several times faster than the search for a place, and nearly always says no.
    let places =
        |text: &'static str| tail.contains(text).then(|| tail.match_indices(text)).into_iter().flatten();
    let claims = CLAIMS.into_iter().flat_map(places).filter_map(|(at, claim)| {
        let rest = tail[at + claim.len()..].trim_start_matches([' ', '\u{a0}', ':']);
        let before = tail[..at].trim_end();
        let opens_sentence = before.ends_with(['.', '?', '!', BOUNDARY]) || before.is_empty() && is_whole;
        let is_signed = claim == "copyright" && (rest.starts_with('©') || rest.starts_with("(c)"));
        // `(c) 2000 mg` in a list and `Brand© was used` are prose.
        let stands_alone = if claim == "(c)" {
            opens_sentence && !before.contains("(b)")
        } else {
            !tail[..at].ends_with(char::is_alphanumeric)
        };
        let is_dated = starts_with_year(rest) && stands_alone;
        let names_publisher = claim == "copyright"
            && opens_sentence
            && rest.len() < 80
            && PUBLISHERS.iter().any(|end| rest.trim_end().ends_with(end));
        let is_notice = is_signed || is_dated || names_publisher || claim == "©" && opens_sentence;
        is_notice.then(|| before.strip_suffix("crown").map_or(at, str::len))
    });
    let formulas = FORMULAS.into_iter().flat_map(places).filter_map(|(at, formula)| {
        let ends_sentence = tail[at + formula.len()..].chars().next().is_none_or(|next| ".)".contains(next));
        sentence_start(at).filter(|start| ends_sentence && at - start < 60)
    });
    claims.chain(formulas).min()
}

fn starts_with_year(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 4
        && (text.starts_with("19") || text.starts_with("20"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(clean: fn(&mut String), text: &str) -> String {
        let mut text = text.to_owned();
        clean(&mut text);
        text.replace(BOUNDARY, "").trim().to_owned()
    }

    #[test]
    fn notices_at_the_end_go() {
        for notice in [
            "Copyright 1999 Heron Press.",
            "Copyright © 2018 Heron Society. Published by Egret & Sons, Ltd.",
            "Crown Copyright © 2011. Published by Egret.",
            "©2017 HSA",
            "Copyright Egret-Heron, Inc.",
            "© The Authors, 2021.",
            "(c) 2016 Egret Periodicals, Inc.",
            "This article is protected by copyright. All rights reserved.",
            "(Heron Database Record (c) 2021 HSA, all rights reserved).",
            "(ABSTRACT TRUNCATED AT 250 WORDS)",
            "(ABSTRACT TRUNCATED).",
        ] {
            assert_eq!(cleaned(clean_section, &format!("Cells grew. {notice}")), "Cells grew.", "{notice}");
        }
    }

    #[test]
    fn prose_about_copyright_stays() {
        for prose in [
            "The Heron© valve failed. Copyright law was not at issue.",
            "Doses were (a) 500 mg, (b) 1000 mg and (c) 2000 mg.",
            "Data went into Heron© 2010 and were scored daily.",
            "(a) 500 mg. (b) 1000 mg. (c) 2000 mg. Shock was rarer.",
            "The scale is protected by copyright and must be licensed.",
        ] {
            assert_eq!(cleaned(clean_section, prose), prose);
        }
    }

    #[test]
    fn titles_lose_only_what_nlm_added() {
        for (title, expected) in [
            ("[Renal colic (author's transl)].", "[Renal colic]."),
            ("[Renal colic (AUTHORS TRANSL].", "[Renal colic]."),
            ("[Not Available].", ""),
            ("[3H]thymidine uptake (in mice).", "[3H]thymidine uptake (in mice)."),
        ] {
            assert_eq!(cleaned(clean_title, title), expected);
        }
    }
}
