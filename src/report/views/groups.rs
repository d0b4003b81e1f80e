//! Scores by the gap in size and by a column, for the terminal and the page alike.

use crate::diagnostic::{grouped, one_line, plural};
use crate::report::Document;
use crate::results::{Pooled, Run};

const MOST_SETTINGS: usize = 12;
const MOST_ROWS: usize = 40;

pub fn pooled(run: &Run) -> Document {
    let (mut document, scenario) = (Document::default(), run.scenario());
    let cells = |names: Vec<String>, Pooled { score, pairings }: Pooled| {
        names.into_iter().chain([score.to_string(), grouped(pairings as u64)]).map(Into::into).collect()
    };
    for setting in run.settings_fought().into_iter().take(MOST_SETTINGS) {
        if let Some((gaps, all)) = run.of_the_larger(setting) {
            let rows = gaps.into_iter().map(|(gap, pooled)| cells(vec![plural(gap as usize, "size")], pooled));
            document.table(
                &scenario.in_setting("Score by gap in size".to_owned(), setting),
                &["Larger by", "Its score", "Pairings"],
                rows,
                MOST_ROWS,
            );
            let among = scenario
                .pairs
                .as_ref()
                .map(|pairs| format!(" in which {}", one_line(&pairs.value)))
                .unwrap_or_default();
            document.paragraph(format!(
                "The larger scores {} over the {} of unequal sizes{among}.",
                all.score,
                plural(all.pairings, "pairing")
            ));
        }
        if let Some(column) = &scenario.grouped_by {
            let rows = run
                .groups(setting)
                .into_iter()
                .map(|group| cells(vec![group.name, grouped(group.rows as u64)], group.overall));
            document.table(
                &scenario.in_setting(format!("Score by {column}"), setting),
                &[column, "Rows", "Their score", "Pairings"],
                rows,
                MOST_ROWS,
            );
        }
    }
    document
}
