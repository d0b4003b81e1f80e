//! The files that a command leaves in a scenario's folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::charts::{Picture, of_run};
use super::page::{self, Drawn, Origin, RunCharts};
use super::{Document, Request, json};
use crate::balance::Dossier;
use crate::diagnostic::{Error, Result};
use crate::results::{Files, Frame, Listing, Parts};

const RECORD: &str = "run.json";
const CHOICES: &str = "choices.csv";
const DISTRIBUTIONS: &str = "distributions.csv";
pub const EVERY_RUN: [&str; 4] = [RECORD, "index.html", "results.csv", "measures.csv"];
/// A larger table stays beside the page, and is not put into it.
const MOST_DOWNLOADED_ROWS: usize = 10_000;

type Chart<'a> = &'a (dyn Fn() -> Picture + Sync);

fn draw(stem: String, picture: &Picture) -> Result<Drawn> {
    Ok(Drawn {
        stem,
        title: picture.title.clone(),
        width: picture.width,
        is_light: picture.is_light(),
        svg: picture.svg()?,
        png: picture.png()?,
    })
}

fn add_charts<'a>(files: &mut Files<'_>, charts: impl IntoIterator<Item = &'a Drawn>) {
    for chart in charts {
        files.add(format!("{}.svg", chart.stem), chart.svg.as_str());
        files.add(format!("{}.png", chart.stem), chart.png.as_slice());
    }
}

/// A name for a file, from the place of a measure or an option and the plain letters of its name.
fn stem_of(kind: &str, index: usize, name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(6);
    words.fold(format!("{kind}-{}", index + 1), |stem, word| {
        format!("{stem}-{}", word[..word.len().min(20)].to_lowercase())
    })
}

fn duel_charts(dossier: &Dossier) -> Result<Vec<Drawn>> {
    let (Some(scores), Some([rows, sizes])) = (&dossier.scores, &dossier.ladder) else { return Ok(Vec::new()) };
    let scenario = dossier.review.run.scenario();
    let charts: [(&str, Chart<'_>); 3] = [
        ("heatmap", &|| of_run::scores(scores, &scenario.title)),
        ("ladder", &|| of_run::ladder(sizes, scenario.has_sizes())),
        ("gap", &|| of_run::gap(rows)),
    ];
    let wanted = charts.par_iter().filter(|(stem, _)| *stem != "gap" || scenario.has_sizes());
    wanted.map(|(stem, chart)| draw((*stem).to_owned(), &chart())).collect()
}

/// Everything that `run` writes.
pub fn of_run<'a>(dossier: &'a Dossier, request: &Request) -> Result<Files<'a>> {
    let review = &dossier.review;
    let (run, scenario) = (&review.run, review.run.scenario());
    let measures = scenario.measures.par_iter().map(|measure| &measure.name.value).zip(&dossier.measures).enumerate();
    let picks = if let [Some(picks)] = &dossier.picks[..] {
        Some(of_run::picks(&review.standings[0].rows, picks))
    } else {
        None
    };
    let charts = RunCharts {
        duels: duel_charts(dossier)?,
        picks: picks.map(|picture| draw("picks".to_owned(), &picture)).transpose()?,
        measures: measures
            .map(|(index, (name, matrix))| draw(stem_of("measure", index, name), &of_run::measure(matrix, name)))
            .collect::<Result<_>>()?,
        options: (run.options().into_par_iter().zip(&dossier.options).enumerate().filter(|_| run.outcomes.len() > 1))
            .map(|(index, (option, taken))| {
                let name = scenario.option_name(option);
                draw(stem_of("option", index, &name), &of_run::taken(taken, &name))
            })
            .collect::<Result<_>>()?,
    };

    let mut downloads = Vec::new();
    let mut files = Files::default();
    let choices = (!run.options().is_empty()).then_some((CHOICES, Listing::Choices));
    for (name, table) in
        [("results.csv", Listing::Results), ("measures.csv", Listing::Measures)].into_iter().chain(choices)
    {
        if table.rows(run) > MOST_DOWNLOADED_ROWS {
            files.stream(name, move |out| table.parts(run).write_csv(out));
            downloads.push((name, None));
            continue;
        }
        let mut bytes = Vec::new();
        table.parts(run).write_csv(&mut bytes).map_err(|cause| Error::new(format!("cannot write {name}: {cause}")))?;
        files.add(name, bytes.as_slice());
        downloads.extend((table.rows(run) > 0).then_some((name, Some(bytes))));
    }
    if run.has_distributions() {
        files.stream(DISTRIBUTIONS, |out| run.distributions().write_csv(out));
        downloads.push((DISTRIBUTIONS, None));
    }
    files.stream("results.parquet", |out| Listing::Results.parts(run).write_parquet(out));
    files.add("index.html", page::report(dossier, &charts, &downloads, request)?);
    add_charts(&mut files, charts.duels.iter().chain(&charts.picks).chain(&charts.measures).chain(&charts.options));
    files.add(RECORD, format!("{:#}\n", json::run(dossier, request, &files.names())));
    Ok(files)
}

/// A study's page, its charts and its tables. `name` is the command's.
pub fn of_study<'a>(
    name: &str,
    document: &Document,
    tables: &[(&str, &'a Frame)],
    origin: &Origin,
) -> Result<Files<'a>> {
    let charts: Vec<Drawn> =
        document.charts.par_iter().map(|(stem, picture)| draw(stem.clone(), picture)).collect::<Result<_>>()?;
    let mut files = Files::default();
    for &(stem, frame) in tables {
        files.stream(format!("{stem}.csv"), |out| [Ok(frame.clone())].write_csv(out));
        files.stream(format!("{stem}.parquet"), |out| [Ok(frame.clone())].write_parquet(out));
    }
    files.add(format!("{name}.html"), page::study(document, &charts, origin)?);
    add_charts(&mut files, &charts);
    Ok(files)
}

fn record_in(folder: &Path) -> Option<serde_json::Value> {
    serde_json::from_slice(&std::fs::read(folder.join(RECORD)).ok()?).ok()
}

/// The scenario of the last run in this folder. A record of the first release has only the path as typed.
pub fn earlier_scenario(folder: &Path) -> Option<PathBuf> {
    let record = record_in(folder)?;
    record["source"].as_str().map(|way| folder.join(way)).or_else(|| record["scenario"].as_str().map(PathBuf::from))
}

/// The charts and the optional tables of the last run in this folder. Those that the next does not write would mislead.
pub fn earlier_charts(folder: &Path) -> Vec<String> {
    let is_chart = |name: &&str| {
        (name.ends_with(".svg") || name.ends_with(".png") || [CHOICES, DISTRIBUTIONS].contains(name))
            && !name.contains(['/', '\\', ':'])
    };
    let record = record_in(folder).unwrap_or_default();
    record["files"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|name| name.as_str())
        .filter(is_chart)
        .map(str::to_owned)
        .collect()
}
