//! The index of a run over several scenarios.

use serde_json::{Value, json};

use super::RunCharts;
use super::render::{Drawn, render};
use crate::balance::Dossier;
use crate::balance::findings::Fact;
use crate::diagnostic::Result;
use crate::report::views::run::tone;
use crate::report::wording;

pub struct Card(Value);

impl Card {
    pub fn new(Dossier { review, .. }: &Dossier, charts: &RunCharts) -> Self {
        let others = review.findings.iter().filter(|finding| !matches!(finding.fact, Fact::MissedTarget { .. }));
        let thumbnail = charts.duels.first().or(charts.measures.first()).map(Drawn::for_page);
        let headline = others.chain(&review.findings).map(wording::headline).next();
        Self(json!({
            "title": review.run.scenario().title,
            "verdict": wording::verdict(review),
            "tone": tone(review.standing()),
            "headline": headline,
            "chart": thumbnail,
        }))
    }
}

/// Each card comes with the name of its folder.
pub fn gallery(cards: Vec<(String, Card)>) -> Result<String> {
    let in_url = |name: &str| {
        name.bytes()
            .map(|byte| {
                if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
                    char::from(byte).to_string()
                } else {
                    format!("%{byte:02X}")
                }
            })
            .collect::<String>()
    };
    let cards = cards.into_iter().map(|(folder, Card(mut card))| {
        card["folder"] = json!(in_url(&folder));
        card
    });
    render("gallery.html", &json!({ "title": "Balance reports", "cards": cards.collect::<Value>() }))
}
