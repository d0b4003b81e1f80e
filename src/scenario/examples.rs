//! The scenarios that are built into the program, for `sizeup new`.

use crate::diagnostic::{Error, Result, suggest};

pub const STARTER: &str = include_str!("starter.toml");

macro_rules! shipped {
    ($($file:literal),* $(,)?) => {
        &[$(($file, include_str!(concat!("../../scenarios/", $file)))),*]
    };
}

/// Each shipped file's name and text.
pub const EXAMPLES: &[(&str, &str)] = shipped![
    "bestiary.json",
    "bestiary.toml",
    "corridor.txt",
    "dragon-ball-universe.toml",
    "dragon-ball-universe-bands.toml",
    "dragon-ball-universe-grappling.toml",
    "dragon-ball-universe-maneuvers.toml",
    "dragon-ball-universe-sizes.csv",
    "large-hero.toml",
    "open-field.txt",
    "party-of-four.toml",
    "party-of-four-day.toml",
    "party-of-four-tactics.toml",
    "pig.toml",
    "secret-wars.toml",
    "shade-bag.toml",
    "shade-bag-origins.toml",
    "the-fade.toml",
    "the-fade-maneuvers.toml",
    "the-fade-mended.toml",
    "the-fade-swarm.toml",
    "the-fade-weapons.toml",
    "three-weapons.toml",
    "yin-yang.toml",
    "yin-yang-called-shots.toml",
    "yin-yang-mended.toml",
];

/// The example's own file, then those that it refers to: its roster and its parents.
pub fn example_files(name: &str) -> Result<Vec<(&'static str, &'static str)>> {
    let wanted = format!("{}.toml", name.trim_end_matches(".toml").to_lowercase());
    let Some(&example) = EXAMPLES.iter().find(|(file, _)| *file == wanted) else {
        let names = EXAMPLES.iter().filter_map(|(file, _)| file.strip_suffix(".toml"));
        return Err(Error::new(format!("there is no example named `{name}`")).hint(suggest(name, names)));
    };
    let mut files = vec![example];
    let mut next = 0;
    while let Some(&(_, text)) = files.get(next) {
        files.extend(EXAMPLES.iter().filter(|(file, _)| text.contains(&format!("\"{file}\""))));
        next += 1;
    }
    Ok(files)
}
