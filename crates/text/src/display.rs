//! Users' text on its way back to people.

/// A cell for a file of tab- or comma-separated values that a spreadsheet will not run as a formula or take for
/// the start of a quotation. White space becomes single spaces.
pub fn inert_cell(text: &str) -> String {
    let cell = Vec::from_iter(text.split_whitespace()).join(" ");
    let is_live = cell.starts_with(['=', '+', '-', '@', '"']) && cell.parse::<f64>().is_err();
    if is_live { format!("'{cell}") } else { cell }
}

/// The choice that is most like what was typed.
pub fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |choice: &str| {
        let choice = choice.to_lowercase();
        strsim::jaro_winkler(&typed, &choice) + strsim::sorensen_dice(&typed, &choice)
    };
    choices
        .into_iter()
        .map(|choice| (likeness(choice), choice))
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map(|best| best.1)
}
