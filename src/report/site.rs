//! The links among one scenario's pages, and the gallery that leads to every scenario.

use serde_json::{Value, json};

use super::page::{Card, address, render};
use crate::diagnostic::Result;

/// Each command that writes a page, and what a link calls that page.
pub const COMMANDS: [(&str, &str); 8] = [
    ("run", "Report"),
    ("explain", "Causes"),
    ("sweep", "Sweep"),
    ("tune", "Tuning"),
    ("worth", "Worth"),
    ("fit", "Playtests"),
    ("compare", "Comparison"),
    ("check", "Check"),
];
/// Every page has its links between these. Users' text is escaped, so none of it can look like them.
const PLACE: [&str; 2] = ["<!--links-->", "<!--/links-->"];

pub struct Page {
    pub command: &'static str,
    pub label: &'static str,
    /// Whether the scenario has been edited since it was written.
    pub is_older: bool,
}

pub fn page_of(command: &str) -> String {
    format!("{}.html", if command == "run" { "index" } else { command })
}

/// The HTML of `own`, with links to the other `pages` of its folder.
pub fn with_links(html: &str, folder: &str, pages: &[Page], own: &Page, has_gallery: bool) -> Result<String> {
    let values = json!({
        "folder": folder,
        "pages": listed(pages, ""),
        "own": page_of(own.command),
        "is_older": own.is_older,
        "has_gallery": has_gallery,
    });
    let ([open, close], links) = (PLACE, render("links.html", &values)?);
    Ok(match (html.split_once(open), html.split_once(close)) {
        (Some((before, _)), Some((_, after))) => format!("{before}{open}{links}{close}{after}"),
        _ => html.to_owned(),
    })
}

/// A scenario's report, as the gallery lists it.
pub struct Listed {
    pub card: Card,
    pub folder: String,
    pub pages: Vec<Page>,
}

/// One card for each game, with its variants under it.
pub fn gallery(reports: &[Listed]) -> Result<String> {
    let bases: Vec<Option<usize>> =
        reports.iter().map(|report| reports.iter().position(|base| report.card.is_variant_of(&base.card))).collect();
    let under = |base: Option<usize>| {
        let places = bases.iter().enumerate().filter(move |(_, own)| **own == base);
        places.map(|(at, _)| {
            let (Listed { card, pages, .. }, folder) = (&reports[at], address::of_name(&reports[at].folder));
            (at, json!({ "card": card, "pages": listed(pages, &format!("{folder}/")), "folder": folder, "is_card": true }))
        })
    };
    let cards = under(None).map(|(at, mut values)| {
        values["variants"] = under(Some(at)).map(|(_, variant)| variant).collect();
        render("card.html", &values)
    });
    render("gallery.html", &json!({ "title": "Balance reports", "cards": cards.collect::<Result<Vec<_>>>()? }))
}

fn listed(pages: &[Page], folder: &str) -> Value {
    let link = |page: &Page| json!({ "folder": folder, "file": page_of(page.command), "label": page.label, "is_older": page.is_older });
    pages.iter().map(link).collect()
}
