//! The index of an output folder, with a card for each scenario.

use std::path::Path;

use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::links::{Pages, read_own, with_links};
use crate::diagnostic::Result;
use crate::report::page::{Card, render};

const CARDS: &str = "<div class=\"cards\">";

/// Each card's HTML, by its folder.
#[derive(Default)]
pub struct Gallery(IndexMap<String, String>);

impl Gallery {
    pub const FILE: &str = "index.html";

    /// If `out` has one. A card whose report is gone is left out.
    pub fn in_folder(out: &Path) -> Option<Self> {
        let html = read_own(&out.join(Self::FILE))?;
        let cards = html.split_once(CARDS)?.1.split_inclusive("</article>").filter_map(|card| {
            let (folder, _) = card.split_once("<h2><a href=\"")?.1.split_once('/')?;
            Some((percent_decode_str(folder).decode_utf8_lossy().into_owned(), card.trim().to_owned()))
        });
        Some(Self(cards.filter(|(folder, _)| out.join(folder).join(Self::FILE).exists()).collect()))
    }

    /// With no new card, the old one gets the new links.
    pub fn update(&mut self, pages: &Pages, card: Option<Card>) -> Result<()> {
        if let Some(card) = card {
            self.0.insert(pages.folder().to_owned(), card.html(pages.folder())?);
        }
        if let Some(card) = self.0.get_mut(pages.folder()) {
            *card = with_links(card, &pages.links_for_card()?);
        }
        Ok(())
    }

    pub fn html(&self) -> Result<String> {
        render("gallery.html", &json!({ "title": "Balance reports", "cards": self.0.values().collect::<Vec<_>>() }))
    }
}
