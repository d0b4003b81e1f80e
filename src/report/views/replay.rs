//! One duel, told line by line.

use crate::diagnostic::{Result, plural};
use crate::dice::{Mark, Pool};
use crate::engine::{Event, Replay};
use crate::program::{Cue, Ending, Owner};
use crate::results::{Frame, texts};
use crate::scenario::{Pairing, Scenario};

pub fn frame(lines: &[String]) -> Result<Frame> {
    Frame::new(vec![texts("line", lines.iter())])
}

/// The last line is the result.
pub fn lines(replay: &Replay, scenario: &Scenario, pairing: Pairing) -> Vec<String> {
    let [a, b] = scenario
        .pairing(pairing)
        .map(|row| row.label().replacen("size ", "Size ", usize::from(row.name.parse::<i64>().is_ok())));
    let names = if a == b { [format!("{a} (a)"), format!("{b} (b)")] } else { [a, b] };
    let mut teller = Teller {
        scenario,
        names,
        lines: vec!["Setup".to_owned()],
        indent: 2,
        subject: Subject::Start(None),
        clauses: Vec::new(),
    };
    replay.events.iter().for_each(|event| teller.tell(event));
    teller.end_line(Subject::Start(None));
    let Teller { names, mut lines, .. } = teller;
    lines.extend(replay.is_cut_short.then(|| "…the rest is left out.".to_owned()));
    let when = if replay.rounds == 0 { "in setup".to_owned() } else { format!("in round {}", replay.rounds) };
    lines.push(match replay.ending {
        Ending::Win => format!("{} wins {when}.", names[0]),
        Ending::Loss => format!("{} wins {when}.", names[1]),
        Ending::Draw => format!("A draw: both are out {when}."),
        Ending::Timeout => format!("A timeout: nobody is out after {}.", plural(replay.rounds as usize, "round")),
    });
    lines
}

/// What the line being written is about.
#[derive(Clone, Copy)]
enum Subject {
    Start(Option<Owner>),
    Rule {
        rule: usize,
        side: Option<usize>,
        fired: bool,
    },
    Initiative(Option<usize>),
    /// Dice of `out`, or of nothing with a name.
    Other,
}

struct Teller<'a> {
    scenario: &'a Scenario,
    names: [String; 2],
    lines: Vec<String>,
    indent: usize,
    subject: Subject,
    clauses: Vec<String>,
}

impl Teller<'_> {
    fn end_line(&mut self, next: Subject) {
        let mut clauses = std::mem::take(&mut self.clauses);
        let for_side = |side: Option<usize>| {
            side.filter(|_| self.indent == 2).map(|side| format!(" ({})", self.names[side])).unwrap_or_default()
        };
        let lead = match std::mem::replace(&mut self.subject, next) {
            Subject::Rule { rule, side, fired } if fired || !clauses.is_empty() => {
                clauses.extend(
                    (!fired)
                        .then(|| "does not fire".to_owned())
                        .or_else(|| clauses.is_empty().then(|| "fires".to_owned())),
                );
                format!("{}{}", self.scenario.rules[rule].name.value, for_side(side))
            }
            _ if clauses.is_empty() => return,
            Subject::Start(Some(Owner::Fighter(side))) => self.names[side].clone(),
            Subject::Start(_) => "The field".to_owned(),
            Subject::Initiative(side) => format!("Initiative{}", for_side(side)),
            Subject::Rule { .. } | Subject::Other => "Test for out".to_owned(),
        };
        self.lines.push(format!("{}{lead}: {}", " ".repeat(self.indent), clauses.join("; ")));
    }

    fn tell(&mut self, event: &Event) {
        match event {
            Event::Round(round) => self.heading(format!("Round {round}"), 2),
            Event::Cue(Cue::Turn(side)) => self.heading(format!("  {} acts", self.names[*side]), 4),
            Event::Cue(Cue::Rule { rule, side }) => {
                self.end_line(Subject::Rule { rule: *rule, side: *side, fired: false })
            }
            Event::Cue(Cue::Initiative(side)) => self.end_line(Subject::Initiative(*side)),
            Event::Cue(Cue::TestingOut) => self.end_line(Subject::Other),
            Event::Fired => {
                if let Subject::Rule { fired, .. } = &mut self.subject {
                    *fired = true;
                }
            }
            Event::Stopped => self.clauses.push("stop".to_owned()),
            Event::Rolled { .. } if matches!(self.subject, Subject::Initiative(None)) => {
                self.clauses.push("a tie, so a coin is tossed".to_owned())
            }
            Event::Rolled { pool, kept, marked } => self.clauses.push(roll(pool, kept, marked)),
            Event::Drew { side, bag, hand } => {
                let bag = &self.scenario.bags[*bag];
                let tokens: Vec<String> = bag
                    .kinds
                    .iter()
                    .zip(hand)
                    .filter(|(_, count)| **count > 0)
                    .map(|(kind, count)| format!("{count} {}", kind.name))
                    .collect();
                self.clauses.push(format!("{} draws [{}] from {}", self.names[*side], tokens.join(", "), bag.name));
            }
            Event::Changed { owner, name, is_truth, before, after } => {
                let [before, after] =
                    [before, after].map(|value| if *is_truth { (*value != 0).to_string() } else { value.to_string() });
                self.changed(*owner, name, &before, &after);
            }
            Event::ActsFirst(side) => {
                if !matches!(self.subject, Subject::Initiative(None)) {
                    self.end_line(Subject::Initiative(None));
                }
                self.clauses.push(format!("{} acts first", self.names[*side]));
                self.end_line(Subject::Other);
            }
        }
    }

    fn heading(&mut self, heading: String, indent: usize) {
        self.end_line(Subject::Other);
        self.lines.push(heading);
        self.indent = indent;
    }

    fn changed(&mut self, owner: Owner, name: &str, before: &str, after: &str) {
        let clause = match (self.subject, owner) {
            (_, Owner::Rule) => format!("{name} = {after}"),
            (Subject::Start(current), _) => {
                if current != Some(owner) {
                    // Dice just rolled belong with the value that they give.
                    let own = self.clauses.iter().rposition(|clause| !clause.contains('[')).map_or(0, |last| last + 1);
                    let dice = self.clauses.split_off(own);
                    self.end_line(Subject::Start(Some(owner)));
                    self.clauses = dice;
                }
                format!("{name} = {after}")
            }
            _ if before == after => return,
            (_, Owner::Fighter(side)) => format!("{}'s {name} {before} → {after}", self.names[side]),
            (_, Owner::Field) => format!("{name} {before} → {after}"),
        };
        self.clauses.push(clause);
    }
}

/// "4d6kh3 [6, 5, 3, (1 dropped)] = 14".
fn roll(pool: &Pool<i64>, kept: &[i64], marked: &[(Mark, i64)]) -> String {
    let notes = marked.iter().map(|(mark, face)| match mark {
        Mark::Dropped => format!("({face} dropped)"),
        Mark::Rerolled => format!("({face} rerolled)"),
        Mark::Exploded => format!("({face} exploded)"),
    });
    let dice: Vec<String> = kept.iter().map(i64::to_string).chain(notes).collect();
    let total = if kept.len() > 1 { format!(" = {}", kept.iter().sum::<i64>()) } else { String::new() };
    format!("{pool} [{}]{total}", dice.join(", "))
}
