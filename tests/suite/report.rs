//! The report's files. `tests/browser/` tries the page itself in a browser.

use crate::support::*;

#[test]
fn a_run_writes_its_files_with_the_same_bytes_on_any_threads() {
    let folder = Folder::with(&case("wounds.toml"));
    for flags in ["--duels 100k", "--duels 40k --engine dice"] {
        let [one, three] = [1, 3].map(|threads| {
            folder.run(&format!("run game.toml {flags} --threads {threads} --out out{threads}")).exits(0);
            folder.contents(&format!("out{threads}/game"))
        });
        assert!(one == three);
        assert!(one["results.parquet"].starts_with(b"PAR1") && one["heatmap.png"].starts_with(b"\x89PNG"));
        assert!(
            one["results.csv"]
                .starts_with(b"a,b,engine,duels,win,loss,draw,timeout,score,score_low,score_high,mean_rounds\n")
        );
        assert!(one["measures.csv"].starts_with(b"measure,a,b,value,low,high\n"));
    }
    assert_ne!(folder.table("run game.toml --duels 1k --seed 1"), folder.table("run game.toml --duels 1k --seed 2"));
}

#[test]
fn the_pages_command_repeats_the_run() {
    let folder = Folder::with(&case("brawl.toml"));
    let first = folder.table("run game.toml --duels 1e3 --seed 5 --set 'Large.fist=2d4 + 1' --off 'Punching down'");
    let record: serde_json::Value = serde_json::from_str(&folder.read("reports/game/run.json")).unwrap();
    assert_eq!(first, folder.table(record["command"].as_str().unwrap().strip_prefix("sizeup ").unwrap()));
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::with(&std::fs::read_to_string(repository("tests/games/awkward-names.toml")).unwrap());
    let names: Vec<String> =
        folder.table("run game.toml --duels 1k").into_iter().take(8).map(|row| row["b"].clone()).collect();
    assert_eq!(names[..5], ["-2", "'=1+1", "'+cmd", "'@home", "'-x"]);
    for (name, bytes) in folder.contents("reports/game").iter().filter(|(name, _)| name.ends_with(".svg")) {
        let svg = roxmltree::Document::parse(std::str::from_utf8(bytes).unwrap()).unwrap();
        assert!(svg.descendants().all(|node| !["b", "script"].contains(&node.tag_name().name())), "{name}");
    }
    assert!(folder.read("reports/game/heatmap.svg").contains("巨大な竜"));
    let page = folder.read("reports/game/index.html");
    assert_eq!(page.matches("</script>").count(), 1);
    assert!(!page.contains("<b>bold"));
}

#[test]
fn a_measure_gets_the_chart_that_suits_it() {
    let folder = Folder::with(
        "sizes = '1..3'\n[[measure]]\nname = 'Own'\nvalue = 'me.size + d6'\n[[measure]]\nname = 'Gap'\nvalue = 'me.size - foe.size'",
    );
    folder.run("run game.toml --engine dice --duels 5k").exits(0);
    assert!(folder.read("reports/game/measure-1-own.svg").contains("whatever the opponent"));
    assert!(folder.read("reports/game/measure-2-gap.svg").contains("Opponent (b)"));
}

#[test]
fn several_scenarios_get_an_index_and_ten_sizes_fit_in_a_megabyte() {
    let folder = Folder::new();
    folder
        .run(&format!(
            "run {} {} --duels 1k",
            shipped("scenarios/the-fade.toml"),
            shipped("scenarios/secret-wars.toml")
        ))
        .exits(0);
    let index = folder.read("reports/index.html");
    assert!(index.contains("href=\"the-fade/index.html\"") && index.contains("href=\"secret-wars/index.html\""));
    let page = folder.read("reports/the-fade/index.html");
    assert!(page.len() < 1_000_000 && page.matches("A typical fight").count() == 100);
}

#[test]
fn colour_comes_only_when_wanted() {
    let folder = Folder::with(&case("brawl.toml"));
    let coloured = |variables: &[&str]| {
        let mut command = folder.command("run game.toml --duels 100");
        command
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!(
        [coloured(&[]), coloured(&["CLICOLOR_FORCE"]), coloured(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn help_completions_and_the_schema_are_there() {
    let folder = Folder::new();
    for command in [
        "studio",
        "run",
        "odds",
        "replay",
        "baseline",
        "check",
        "compare",
        "explain",
        "sweep",
        "tune",
        "watch",
        "new",
        "schema",
        "completions",
    ] {
        folder.run(&format!("{command} --help")).exits(0).says(&["Example:", &format!("sizeup {command} ")]);
    }
    folder.run("completions bash").exits(0).says(&["--keep-order"]);
    let schema = folder.run("schema").exits(0).out;
    assert_eq!(
        schema,
        std::fs::read_to_string(repository("docs/scenario.schema.json")).unwrap(),
        "run `sizeup schema > docs/scenario.schema.json`"
    );
}
