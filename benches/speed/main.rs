//! Every speed and memory value of `docs/performance.md`, each beside its aim.
//!
//! `cargo bench --bench speed` runs all the sections, and `-- NAME` only that one.

mod board;
mod by_hand;
mod choices;
mod lookahead;
mod peer;
mod playtests;
mod state;
mod teams;
mod timing;

use std::fs;
use std::path::{Path, PathBuf};

use sizeup::{DataFrame, Engine, Options, Scenario};
use timing::Aim::{AtLeast, AtMost};
use timing::{peak_megabytes, program, report, seconds};

const KEEP_DICE: &str = "tests/cases/keep-dice.toml";
const GAMES: [&str; 5] = ["the-fade", "yin-yang", "shade-bag", "dragon-ball-universe", "secret-wars"];

type Section = fn(&Path);

fn main() {
    let sections: [(&str, Section); 18] = [
        ("loop", against_the_loop),
        ("engines", engines),
        ("state", state::against_loops_and_dice),
        ("auto", state::auto_against_each_way),
        ("solving", state::solving_and_studies),
        ("threads", threads),
        ("exact", exact),
        ("scaling", scaling),
        ("teams", teams::teams),
        ("events", state::events_against_by_hand),
        ("board", board::board),
        ("choices", choices::choices),
        ("lookahead", lookahead::lookahead),
        ("playtests", playtests::playtests),
        ("memory", memory),
        ("report", reports),
        ("studies", studies),
        ("icepool", peer::against_icepool),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let scratch = tempfile::tempdir().expect("a scratch folder");
    for (name, section) in
        sections.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("{name}");
        section(scratch.path());
    }
}

fn load(path: impl AsRef<Path>) -> Scenario {
    Scenario::load(path).expect("a valid scenario")
}

fn column(frame: &DataFrame, name: &str) -> Vec<f64> {
    frame.column(name).and_then(|column| column.f64()).expect("a column of numbers").iter().flatten().collect()
}

/// Each try has a scenario of its own, since one that has been run answers from its cache.
fn in_process(tries: usize, path: impl AsRef<Path>, options: Options) -> f64 {
    let mut scenarios: Vec<Scenario> = (0..tries).map(|_| load(&path)).collect();
    seconds(tries, || scenarios.pop().map(|scenario| scenario.run(&options).expect("a run that works")))
}

fn one_thread() -> Options {
    Options::default().threads(1)
}

fn against_the_loop(out: &Path) {
    const BY_HAND: u64 = 30_000;
    let mut rates = Vec::new();
    let by_hand = 100.0 * BY_HAND as f64 / seconds(3, || rates = by_hand::keep_dice::win_rates(BY_HAND));
    let exact = load(KEEP_DICE)
        .run(&one_thread().engine(Engine::Exact))
        .and_then(|results| results.pairings())
        .expect("an exact answer");
    let wins = column(&exact, "win");
    assert!(wins.iter().zip(rates).all(|(exact, rate)| (exact - rate).abs() < 0.015), "the loop plays another game");

    let auto = 1e8 / program(3, &format!("run {KEEP_DICE} --threads 1"), out);
    let dice = 3e6 / program(3, &format!("run {KEEP_DICE} --threads 1 --engine dice --duels 30k"), out);
    println!(
        "  million duels a second on one thread: by hand {:.2}, dice {:.2}, auto {:.1}",
        by_hand / 1e6,
        dice / 1e6,
        auto / 1e6
    );
    report("auto against the loop, start-up and report included", auto / by_hand, AtLeast(60.0));
    report("dice against the loop", dice / by_hand, AtLeast(0.5));
}

fn is_plain_duel(path: &Path) -> bool {
    let text = fs::read_to_string(path).expect("a scenario");
    !path.ends_with("secret-wars.toml")
        && !["[rivals]", "\nnumber = ", "[[rule.option]]", "[board"].iter().any(|mark| text.contains(mark))
}

fn scenarios_in(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).expect("a folder of scenarios").map(|file| file.expect("a file").path());
    let mut paths: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|end| end == "toml")).collect();
    paths.sort();
    paths
}

fn scenarios_with_duels() -> Vec<PathBuf> {
    ["scenarios", "tests/cases"].into_iter().flat_map(scenarios_in).filter(|path| is_plain_duel(path)).collect()
}

/// The shipped ones with no teams or options, as arguments.
fn plain_games() -> String {
    let shipped = scenarios_with_duels().into_iter().filter(|path| path.starts_with("scenarios"));
    shipped.fold("scenarios/secret-wars.toml".to_owned(), |all, path| format!("{all} {}", path.display()))
}

fn engines(_: &Path) {
    for path in scenarios_with_duels() {
        let (auto, dice) = (
            in_process(2, &path, one_thread()),
            in_process(1, &path, one_thread().engine(Engine::Dice).duels(5_000)) * 200.0,
        );
        report(
            &format!("auto against dice, {}", path.file_stem().unwrap_or_default().display()),
            dice / auto,
            AtLeast(10.0),
        );
    }
}

fn written(out: &Path, name: &str, text: &str) -> PathBuf {
    let path = out.join(name);
    fs::write(&path, text).expect("a scratch file");
    path
}

fn threads(out: &Path) {
    let text = fs::read_to_string(KEEP_DICE).expect("the case");
    let one_pairing = written(out, "one.toml", &text.replace("1..10", "4..4"));
    for (what, scenario, duels) in [
        ("100 pairings", KEEP_DICE.into(), 1_000_000),
        ("one pairing", one_pairing, 100_000_000),
        ("teams", state::game("horde").into(), 1_000_000),
    ] {
        let [one, two] =
            [1, 2].map(|threads| in_process(4, &scenario, Options::default().threads(threads).duels(duels)));
        report(&format!("two threads against one, {what}"), one / two, AtLeast(1.9));
    }
}

fn exact(out: &Path) {
    let auto = program(2, &format!("run {KEEP_DICE}"), out);
    report(
        "exact's time as a share of auto's, keep-dice",
        program(3, &format!("run {KEEP_DICE} --engine exact"), out) / auto,
        AtMost(1.0),
    );
    for roll in ["100d100", "10k5!", "40d10kh20"] {
        report(
            &format!("odds {roll} as a share of auto's time"),
            program(3, &format!("odds {roll}"), out) / auto,
            AtMost(0.1),
        );
    }
}

/// Nobody is ever out, so every duel lasts all its rounds.
fn synthetic(sizes: usize, rounds: usize, rules: usize) -> String {
    let rules: String = (0..rules)
        .map(|rule| format!("[[rule]]\nname = '{rule}'\nwhen = 'd20 > 10 + foe.size'\ndo = 'foe.hp -= 1'\n"))
        .collect();
    format!(
        "sizes = '1..{sizes}'\nopponents = '1..2'\n[fighter]\nhp = 1000\n[duel]\nout = 'me.hp <= 0'\nmax_rounds = {rounds}\n{rules}"
    )
}

fn scaling(out: &Path) {
    for (engine, name, duels) in [(Engine::Auto, "auto", 400_000), (Engine::Dice, "dice", 5_000)] {
        let time = |text: String, duels: u64| {
            in_process(3, written(out, "scaled.toml", &text), one_thread().engine(engine).duels(duels))
        };
        let base = time(synthetic(2, 20, 3), duels);
        let scaled = [
            ("duels", synthetic(2, 20, 3), 10),
            ("pairings", synthetic(20, 20, 3), 1),
            ("rounds", synthetic(2, 200, 3), 1),
            ("rules", synthetic(2, 20, 30), 1),
        ];
        for (what, text, more) in scaled {
            report(&format!("{name}: time for ten times the {what}"), time(text, duels * more) / base, AtMost(11.0));
        }
    }
}

fn memory(out: &Path) {
    let runs = [
        ("run scenarios/the-fade.toml", 200.0),
        ("run scenarios/the-fade.toml --duels 10M", 200.0),
        (&format!("run {}", plain_games()), 200.0),
        (&format!("run {} --engine exact", plain_games()), 500.0),
    ];
    for (arguments, most) in runs {
        match peak_megabytes(arguments, out) {
            Some(peak) => report(&format!("peak MB of `{arguments}`"), peak, AtMost(most)),
            None => println!("  this system does not tell a process's peak memory"),
        }
    }
}

fn reports(out: &Path) {
    for game in GAMES {
        let path = format!("scenarios/{game}.toml");
        let (whole, fighting) = (program(3, &format!("run {path}"), out), in_process(3, &path, Options::default()));
        println!("  {game}: {whole:.2} s in all");
        report("  time to report, as a share of the run's", (whole - fighting) / fighting, AtMost(1.0));
        report(
            "  MB in the page",
            fs::metadata(out.join(game).join("index.html")).expect("a page").len() as f64 / 1e6,
            AtMost(1.0),
        );
    }
}

fn studies(out: &Path) {
    for game in ["scenarios", "benches/games"].into_iter().flat_map(scenarios_in) {
        let game = game.display();
        let [quick, none] = ["quick", "none"].map(|depth| program(2, &format!("run {game} --scrutiny {depth}"), out));
        report(&format!("seconds of analysis, {game}"), quick - none, AtMost((none.max(2.0) * 100.0).round() / 100.0));
    }
    report(
        "check of the plain scenarios, as a share of running them",
        program(2, &format!("check {}", plain_games()), out) / program(1, &format!("run {}", plain_games()), out),
        AtMost(1.0),
    );
    report(
        "explain on The Fade, in default runs",
        program(3, "explain scenarios/the-fade.toml", out) / program(3, "run scenarios/the-fade.toml", out),
        AtMost(3.0),
    );

    let rows: String = (1..=10).map(|size| format!("S{size} = {{ size = {size}, dodge = 0 }}\n")).collect();
    let rule = "[[rule]]\nname = 'Attack'\nwhen = 'd20 >= 10 + foe.dodge'\ndo = 'foe.hp -= d8 + me.size / 2'\n";
    written(
        out,
        "column.toml",
        &format!(
            "[sizes]\n{rows}[fighter]\nhp = 30\n[duel]\nout = 'me.hp <= 0'\n{rule}[[target]]\nname = 'Fair'\nbetween = [0.35, 0.65]\n"
        ),
    );
    let path = out.join("column.toml");
    let [tune, run] = [format!("tune {} --vary *.dodge=-5..5", path.display()), format!("run {}", path.display())]
        .map(|arguments| program(2, &arguments, out));
    report("tune of ten cells with eleven values, in default runs", tune / run, AtMost(30.0));
}
