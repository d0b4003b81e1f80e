//! One duel as a player would tell it: a line for each turn, with what was tried and what came of it.
//!
//! It leaves out what only a designer wants, which `replay --verbose` gives: unused dice, locals and quiet state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::duels::{needed_range, result};
use super::fighters::{condition_change, fight_heading, fighter_names, movement, side_names, stored_name};
use super::numbers::short;
use super::options::option_taken;
use crate::diagnostic::{Result, listed};
use crate::dice::Pool;
use crate::engine::{Event, NeededRange, Replay};
use crate::program::{Among, Owner, ReplayMarker, Slot, SlotKind};
use crate::rules::Game;
use crate::scenario::{Pairing, Scenario};

const MOST_TURNS: usize = 2_000;
/// A larger pool is told by its total.
const MOST_DICE: usize = 12;

pub struct Story {
    pub text: String,
    /// For each turn, the place of its line.
    pub turn_lines: Vec<usize>,
}

/// `None` if the end of the duel was not kept.
pub fn story(replay: &Replay, game: &Game, pairing: Pairing) -> Result<Option<Story>> {
    if replay.is_cut_short {
        return Ok(None);
    }
    let (scenario, line_ups) = (&game.scenario, game.line_ups(pairing)?);
    let (names, needs) = (fighter_names(&line_ups, scenario), needs(&replay.events));
    let mut narrator = Narrator { scenario, pairing, names, needs, told: Told::default() };
    replay.events.iter().enumerate().for_each(|(at, event)| narrator.tell(at, event));
    narrator.end_turn();
    Ok(Some(Story {
        text: narrator.told.text + &result(replay, side_names(&line_ups, scenario, pairing)),
        turn_lines: narrator.told.turn_lines,
    }))
}

/// For each roll that was tested, by its place among the events: the first test that it passed, or else the easiest.
fn needs(events: &[Event]) -> FxHashMap<usize, NeededRange> {
    let mut needs: FxHashMap<usize, NeededRange> = FxHashMap::default();
    let rank = |need: &NeededRange| {
        let is_band = need.least.is_some() == need.most.is_some();
        (
            is_band,
            !need.is_met,
            if need.is_met { 0 } else { need.least.or(need.most.map(i64::saturating_neg)).unwrap_or(0) },
        )
    };
    for event in events {
        if let Event::Needed(roll, need) = *event {
            let kept = needs.entry(roll).or_insert(need);
            *kept = std::cmp::min_by_key(*kept, need, rank);
        }
    }
    needs
}

struct Narrator<'a> {
    scenario: &'a Scenario,
    pairing: Pairing,
    names: Vec<String>,
    needs: FxHashMap<usize, NeededRange>,
    told: Told<'a>,
}

#[derive(Default)]
struct Told<'a> {
    text: String,
    turn_lines: Vec<usize>,
    has_begun: bool,
    /// Whose turn it is, and its sentences so far.
    actor: Option<usize>,
    sentences: Vec<String>,
    stopped_at: Option<usize>,
    /// The rule that is running, and what it has done.
    rule: Option<usize>,
    clauses: Vec<String>,
    /// The moves and reactions under way, innermost last.
    calls: Vec<Call>,
    /// State whose value the reader has been given.
    known: FxHashSet<(Owner, &'a str)>,
    /// Each local, with the rule that named it.
    locals: FxHashMap<Slot, usize>,
    /// What the latest change was of, the place of its clause, the value before it, and whether that value was given.
    latest_change: Option<((Owner, &'a str), usize, i64, bool)>,
}

enum Call {
    Move {
        me: Option<usize>,
        is_quiet: bool,
    },
    /// With the clause at which it starts.
    Reaction {
        rule: usize,
        start: usize,
    },
}

impl<'a> Narrator<'a> {
    fn tell(&mut self, at: usize, event: &'a Event) {
        match event {
            Event::Round(round) => {
                self.end_turn();
                self.told.has_begun = true;
                self.told.text += &format!("Round {round}\n");
            }
            Event::ReplayMarker(ReplayMarker::Turn, who) => {
                self.end_turn();
                self.told.actor = *who;
            }
            Event::ReplayMarker(ReplayMarker::Rule(rule), _) => {
                self.end_rule();
                self.told.rule = Some(*rule);
            }
            Event::ReplayMarker(ReplayMarker::Falls, Some(fighter)) => self.remark(*fighter, "falls"),
            Event::ReplayMarker(ReplayMarker::StandsUp, Some(fighter)) => self.remark(*fighter, "stands up"),
            Event::ReplayMarker(ReplayMarker::Arrives, Some(fighter)) if self.told.rule.is_none() => {
                self.remark(*fighter, "arrives")
            }
            &Event::Changed {
                owner: Owner::Fighter(bearer),
                kind: SlotKind::Condition,
                ref name,
                before,
                after,
                ..
            } if self.told.has_begun && self.told.rule.is_none() => {
                condition_change(&in_words(name), before, after).inspect(|change| self.remark(bearer, change));
            }
            Event::ReplayMarker(ReplayMarker::FightWon(_), _) => self.end_turn(),
            Event::ReplayMarker(ReplayMarker::FightBegins(fight), _) => {
                self.end_turn();
                self.told.has_begun = false;
                self.told.text += &(fight_heading(*fight, self.scenario, self.pairing) + "\n");
            }
            Event::ReplayMarker(ReplayMarker::Move(called), me) => {
                self.told.calls.push(Call::Move { me: *me, is_quiet: self.scenario.moves[*called].is_quiet })
            }
            Event::Said(text) if self.told.rule.is_some() => {
                self.told.clauses.push(text.trim_end_matches('.').to_owned())
            }
            _ if self.is_quiet() && matches!(event, Event::Decided(_)) => {}
            Event::ReplayMarker(ReplayMarker::Reaction(rule), _) => {
                self.told.calls.push(Call::Reaction { rule: *rule, start: self.told.clauses.len() })
            }
            Event::ReplayMarker(ReplayMarker::MoveEnds, _) => self.end_call(),
            Event::Stopped => self.stop(),
            Event::ReplayMarker(
                ReplayMarker::Fading
                | ReplayMarker::Initiative
                | ReplayMarker::TestingOut
                | ReplayMarker::Order(_)
                | ReplayMarker::TimeIsUp,
                _,
            ) => self.end_rule(),
            Event::Decided(decided) if decided.allowed.len() > 1 => {
                let option = option_taken(decided, decided.taken, self.scenario, &self.names);
                let deed = if decided.among == Among::Options {
                    format!("chooses “{option}”")
                } else {
                    format!("picks {option}")
                };
                self.told.clauses.push(self.subject(decided.chooser) + &deed);
            }
            // How the fighters are made ready is the same in every duel, or shows in what follows.
            _ if !self.told.has_begun || self.told.rule.is_none() || self.is_quiet() => {}

            _ => {
                let clause = self.clause(at, event);
                self.told.clauses.extend(clause);
            }
        }
    }

    fn is_quiet(&self) -> bool {
        let is_quiet = |call: &Call| match *call {
            Call::Move { is_quiet, .. } => is_quiet,
            Call::Reaction { rule, .. } => self.scenario.rules[rule].is_quiet,
        };
        self.told.rule.is_some_and(|rule| self.scenario.rules[rule].is_quiet) || self.told.calls.iter().any(is_quiet)
    }

    fn remark(&mut self, fighter: usize, deed: &str) {
        self.end_rule();
        self.told.sentences.push(format!("{} {deed}.", self.names[fighter]));
    }

    fn end_call(&mut self) {
        let Some(Call::Reaction { rule, start }) = self.told.calls.pop() else { return };
        let done = self.told.clauses.split_off(start.min(self.told.clauses.len()));
        self.told.clauses.extend(
            (!done.is_empty())
                .then(|| format!("in reaction, {} ({})", self.scenario.rules[rule].name.value, done.join("; "))),
        );
    }

    /// It ends the innermost reaction, or else the phase.
    fn stop(&mut self) {
        while self.told.calls.pop_if(|call| matches!(call, Call::Move { .. })).is_some() {}
        if self.told.calls.is_empty() { self.told.stopped_at = self.told.rule } else { self.end_call() }
    }

    /// A name and a space, where the dice are not those of the fighter whose turn it is.
    fn roller(&self) -> String {
        match self.told.calls.last() {
            Some(&Call::Move { me: Some(me), .. }) if Some(me) != self.told.actor => format!("{} ", self.names[me]),
            _ => String::new(),
        }
    }

    fn clause(&mut self, at: usize, event: &'a Event) -> Option<String> {
        Some(match event {
            // A bag's tokens show in what is drawn from it.
            Event::Changed { name, .. } if name.contains('.') => return None,
            Event::Rolled { pool, kept, .. } if !kept.is_empty() => {
                self.roller() + &roll(pool, kept, self.needs.get(&at).copied())
            }
            Event::Chanced { odds: [ways, of], came_up } => {
                let percent = short(100.0 * *ways as f64 / *of as f64);
                format!("a {percent}% chance {}", if *came_up { "comes up" } else { "fails" })
            }
            Event::Moved { fighter, movement: how, bodies } => self.subject(*fighter) + &movement(*how, *bodies)?,
            Event::Drew { fighter, bag, hand } => {
                let drawn = self.scenario.bags[*bag].kinds.iter().zip(hand).filter(|(_, count)| **count > 0);
                let tokens: Vec<String> =
                    drawn.map(|(kind, count)| format!("{count} {}", in_words(&kind.name))).collect();
                format!(
                    "{}draws {}",
                    self.subject(*fighter),
                    if tokens.is_empty() { "nothing".to_owned() } else { listed(&tokens, 8) }
                )
            }
            Event::ReplayMarker(ReplayMarker::Arrives, Some(fighter)) => format!("{} arrives", self.names[*fighter]),
            &Event::Changed {
                owner: Owner::Fighter(bearer),
                kind: SlotKind::Condition,
                ref name,
                before,
                after,
                ..
            } if let Some(change) = condition_change(&in_words(name), before, after) => self.subject(bearer) + &change,
            Event::Changed { slot, owner, name, kind, over, before, after } => {
                let is_told = self.is_news(*slot, *owner, name, *kind) && before != after;
                return is_told.then(|| self.change((*owner, name), *kind, *over, [*before, *after]))?;
            }
            _ => return None,
        })
    }

    /// A local is news only when a later rule changes it, as armour does to damage.
    fn is_news(&mut self, slot: Slot, owner: Owner, name: &str, kind: SlotKind) -> bool {
        match (owner, self.told.rule) {
            (Owner::Rule, Some(rule)) => {
                *self.told.locals.entry(slot).or_insert(rule) != rule && kind == SlotKind::Number
            }
            _ => self.scenario.state_named(name, owner == Owner::Field).is_none_or(|state| !state.is_quiet),
        }
    }

    /// Changes of one value in a row are told as one.
    fn change(
        &mut self,
        what: (Owner, &'a str),
        kind: SlotKind,
        over: Option<i64>,
        [before, after]: [i64; 2],
    ) -> Option<String> {
        let (owner, told) = (what.0, &mut self.told);
        let (before, is_new) = match told.latest_change.take() {
            Some((latest, at, first, is_new)) if latest == what && at + 1 == told.clauses.len() && over.is_none() => {
                told.clauses.pop();
                (first, is_new)
            }
            _ => (before, told.known.insert(what) || owner == Owner::Rule),
        };
        if before == after {
            return None;
        }
        told.latest_change = Some((what, told.clauses.len(), before, is_new));
        let amount = |value: i64| over.map_or(value.to_string(), |over| short(value as f64 / over as f64));
        let name = if owner == Owner::Rule {
            in_words(what.1)
        } else {
            self.scenario.state_label(what.1, owner == Owner::Field)
        };
        let from = if is_new { format!(" from {}", amount(before)) } else { String::new() };
        let whose = match owner {
            Owner::Fighter(fighter) if Some(fighter) == self.told.actor => "its ".to_owned(),
            Owner::Fighter(fighter) => format!("{}’s ", self.names[fighter]),
            _ => String::new(),
        };
        Some(match (owner, kind) {
            (Owner::Fighter(fighter), SlotKind::Truth) => {
                format!("{}is {} {name}", self.subject(fighter), if after == 0 { "no longer" } else { "now" })
            }
            (_, SlotKind::Truth) => format!("{name} {}", if after == 0 { "ends" } else { "begins" }),
            (_, SlotKind::Fighter) => format!("{whose}“{name}” is now {}", stored_name(&self.names, after)),
            _ => format!("{whose}{name} {}{from} to {}", if after < before { "falls" } else { "rises" }, amount(after)),
        })
    }

    /// The fighter whose turn it is needs no naming.
    fn subject(&self, fighter: usize) -> String {
        if Some(fighter) == self.told.actor { "it ".to_owned() } else { format!("{} ", self.names[fighter]) }
    }

    fn end_rule(&mut self) {
        let (rule, clauses) = (self.told.rule.take(), std::mem::take(&mut self.told.clauses));
        self.told.latest_change = None;
        if let Some(rule) = rule.filter(|_| !clauses.is_empty()) {
            self.told.sentences.push(format!("{}: {}.", self.scenario.rules[rule].name.value, clauses.join("; ")));
        }
    }

    fn end_turn(&mut self) {
        self.end_rule();

        let done = std::mem::take(&mut self.told.sentences).join(" ");
        let stopped_at = self.told.stopped_at.take().map(|rule| &self.scenario.rules[rule].name.value);
        // No page shows a story of more turns than this, so their lines need not be counted.
        let is_noted = self.told.actor.is_some() && self.told.turn_lines.len() < MOST_TURNS;
        self.told.turn_lines.extend(is_noted.then(|| self.told.text.lines().count()));
        self.told.text += &match self.told.actor.take().map(|actor| &self.names[actor]) {
            Some(actor)
                if done.is_empty()
                    && let Some(rule) = stopped_at =>
            {
                format!("• {actor} does nothing, because of “{rule}”.\n")
            }
            Some(actor) if done.is_empty() => format!("• {actor} does nothing.\n"),
            Some(actor) => format!("• {actor}. {done}\n"),
            None if done.is_empty() => done,
            None => format!("• {done}\n"),
        };
    }
}

/// "rolls 14, needing 9 or more", or the faces of dice whose total was not what counted.
fn roll(pool: &Pool<i64>, kept: &[i64], need: Option<NeededRange>) -> String {
    let total: i64 = kept.iter().sum();
    match need.zip(need.and_then(needed_range)) {
        // A test for one face, as for a fumble or a critical hit, is not what the roll was for.
        Some((need, _)) if need.least == need.most => format!("rolls {total}"),
        Some((NeededRange { least: Some(least), most: None, is_met: true }, _)) if least <= kept.len() as i64 => {
            format!("rolls {total}, which is enough")
        }
        Some((need, range)) => format!("rolls {total}, {} {range}", if need.is_met { "needing" } else { "but needs" }),
        None if kept.len() > MOST_DICE => format!("rolls {total} on {pool}"),
        None => format!("rolls {} on {pool}", listed(&kept.iter().map(i64::to_string).collect::<Vec<_>>(), MOST_DICE)),
    }
}

fn in_words(name: &str) -> String {
    name.replace('_', " ")
}
