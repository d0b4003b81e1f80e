//! Every recipe of `docs/cookbook.md` runs without a warning, and changes the game that it is added to.

use crate::support::{Folder, repository, rows};

fn toml_blocks(page: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository(page)).unwrap();
    text.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

#[test]
fn every_recipe_runs_and_matters() {
    let blocks = toml_blocks("docs/cookbook.md");
    let (folder, recipes) = (Folder::with(&blocks[0]), &blocks[1..]);
    let results = |file: &str| {
        let ran = folder.run(&format!("run {file} --duels 2k --engine dice --scrutiny none --format csv")).exits(0);
        assert!(!ran.err.contains("warning"), "{}", ran.err);
        rows(&ran.out).iter().map(|row| [row["score"].clone(), row["mean_rounds"].clone()]).collect::<Vec<_>>()
    };
    let plain = results("game.toml");
    assert!(recipes.len() >= 20);
    for recipe in recipes {
        folder.write("recipe.toml", format!("extends = 'game.toml'\n{recipe}"));
        assert_ne!(results("recipe.toml"), plain, "{recipe}");
        assert!(!folder.read("reports/recipe/index.html").contains("never fire"), "{recipe}");
    }
}

#[test]
fn the_readme_shows_what_its_scenario_prints() {
    let printed = Folder::with(&toml_blocks("README.md")[0]).run("run game.toml").exits(0).out;
    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let shown = readme.split_once("$ sizeup run game.toml\n").unwrap().1.split_once("```").unwrap().0;
    shown.lines().filter(|line| *line != "…").for_each(|line| assert!(printed.contains(line), "{line}\n{printed}"));
}
