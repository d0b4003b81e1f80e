//! Charts that have been drawn, and those of a run.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::analysis::ReportData;
use crate::diagnostic::Result;
use crate::report::Document;
use crate::report::charts::{Picture, of_maps, of_run, of_series};

pub struct Drawn {
    /// Of its files.
    pub stem: String,
    pub picture: Picture,
    pub svg: String,
    png: OnceLock<Result<Vec<u8>>>,
}

impl Drawn {
    pub fn new(stem: impl Into<String>, picture: Picture) -> Result<Self> {
        Ok(Self { stem: stem.into(), svg: picture.svg()?, picture, png: OnceLock::new() })
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn png(&self) -> Result<&[u8]> {
        self.png.get_or_init(|| self.picture.png()).as_deref().map_err(Clone::clone)
    }

    pub fn all_in(document: &Document) -> Result<Vec<Self>> {
        document.charts.par_iter().map(|(stem, picture)| Self::new(stem, picture.clone())).collect()
    }

    /// Inline SVG follows the page's theme.
    pub(super) fn for_page(&self) -> Value {
        let png = self.as_png();
        json!({
            "title": self.picture.title,
            "width": self.picture.width as u32,
            "svg": png.is_none().then_some(&self.svg),
            "png": png,
        })
    }

    /// A chart of thousands of cells is smaller as a PNG, which plotters cannot letter in a browser.
    fn as_png(&self) -> Option<String> {
        #[cfg(not(target_family = "wasm"))]
        if !self.picture.is_light() {
            use base64::prelude::{BASE64_STANDARD, Engine};
            return Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(self.png().ok()?)));
        }
        None
    }
}

pub struct RunCharts {
    /// The heat map, the ladder and the gap, if there is a duel.
    pub duels: Vec<Drawn>,
    pub line_ups: Option<Drawn>,
    pub picks: Option<Drawn>,
    pub measures: Vec<Drawn>,
    pub options: Vec<Drawn>,
    pub series: Vec<Drawn>,
    pub maps: Vec<Drawn>,
    pub worth: Option<Drawn>,
}

impl RunCharts {
    pub fn new(report_data: &ReportData) -> Result<Self> {
        let (review, run, scenario) = (&report_data.review, &report_data.review.run, report_data.review.run.scenario());
        let picks = if let [Some(picks)] = &report_data.picks[..] { Some(picks) } else { None };
        let measures =
            scenario.measures.par_iter().zip(&report_data.measures).enumerate().map(|(index, (measure, panels))| {
                Drawn::new(stem_of("measure", index, &measure.name.value), of_run::measure(panels, &measure.name.value))
            });
        let options =
            run.options().into_par_iter().zip(&report_data.options).enumerate().map(|(index, (option, taken))| {
                let name = scenario.option_name(option);
                Drawn::new(stem_of("option", index, &name), of_run::taken(taken, &name))
            });
        Ok(Self {
            duels: duel_charts(report_data)?,
            line_ups: of_run::line_ups(run).map(|picture| Drawn::new("line-ups", picture)).transpose()?,
            picks: picks
                .map(|picks| Drawn::new("picks", of_run::picks(&review.standings[0].rows, picks)))
                .transpose()?,
            measures: measures.collect::<Result<_>>()?,
            series: numbered("series", of_series::all(run))?,
            maps: numbered("map", of_maps::all(run))?,
            worth: report_data
                .worth
                .as_ref()
                .map(|worth| Drawn::new("worth", of_run::measure(worth, "How many of each opponent it is worth")))
                .transpose()?,
            options: if run.outcomes.len() > 1 { options.collect::<Result<_>>()? } else { Vec::new() },
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Drawn> {
        self.duels
            .iter()
            .chain(&self.line_ups)
            .chain(&self.picks)
            .chain(&self.measures)
            .chain(&self.options)
            .chain(&self.series)
            .chain(&self.maps)
            .chain(&self.worth)
    }
}

fn numbered(stem: &str, pictures: Vec<Picture>) -> Result<Vec<Drawn>> {
    pictures.into_iter().zip(1..).map(|(picture, number)| Drawn::new(format!("{stem}-{number}"), picture)).collect()
}

/// A name for a file, from the place of a measure or an option and the plain letters of its name.
fn stem_of(kind: &str, index: usize, name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(6);
    words.fold(format!("{kind}-{}", index + 1), |stem, word| {
        format!("{stem}-{}", word[..word.len().min(20)].to_lowercase())
    })
}

fn duel_charts(report_data: &ReportData) -> Result<Vec<Drawn>> {
    let (Some(scores), Some([rows, sizes])) = (&report_data.scores, &report_data.ladder) else { return Ok(Vec::new()) };
    let scenario = report_data.review.run.scenario();
    let always =
        [("heatmap", of_run::scores(scores, &scenario.title)), ("ladder", of_run::ladder(sizes, scenario.has_sizes()))];
    let gap = scenario.has_sizes().then(|| ("gap", of_run::gap(rows)));
    always.into_iter().chain(gap).map(|(stem, picture)| Drawn::new(stem, picture)).collect()
}
