//! Lining a scenario up with its baseline: which rows are the same, and what was edited.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::{Baseline, RecordedValue};
use super::design::{self, CELL_SEPARATOR, Member, Part};
use super::subject::Subject;
use super::{digests, settings};
use crate::analysis::ResolvedTarget;
use crate::ordering::Order;

use crate::diagnostic::plural;
use crate::results::{Estimate, Metric};
use crate::rules::Game;
use crate::scenario::{Pairing, Scenario};

/// One value, then and now.
#[derive(Clone, Copy)]
pub struct Move {
    pub pairing: Pairing,
    pub metric: Metric,
    pub before: Estimate,
    pub after: Estimate,
    /// Whether `before` is only the most that the value was, so that a fall means nothing.
    pub is_ceiling: bool,
}

/// Why noise left a value undecided.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UndecidedReason {
    FewDuels,
    RoughBaseline,
}

impl Move {
    pub fn undecided_reason(&self) -> UndecidedReason {
        // More duels would then narrow the interval by little.
        if self.before.error() > 1.5 * self.after.error() {
            UndecidedReason::RoughBaseline
        } else {
            UndecidedReason::FewDuels
        }
    }

    pub fn change(&self) -> f64 {
        self.after.value - self.before.value
    }

    /// The tolerance is a share: of 1 for a chance, and of its own size for a larger mean.
    pub fn scale(&self) -> f64 {
        self.before.value.abs().max(1.0)
    }

    /// A measure's name, or the column of the results. A score has none.
    pub fn name<'s>(&self, scenario: &'s Scenario) -> Option<&'s str> {
        match self.metric {
            Metric::Score => None,
            Metric::Worth => Some("worth"),
            Metric::Measure { index, .. } => Some(&scenario.measures[index].name.value),
            other => Metric::COLUMNS.into_iter().find(|(_, metric)| *metric == other).map(|(name, _)| name),
        }
    }
}

#[derive(Default)]
pub struct Changes {
    /// Sizes, settings, pairings and measures that were added, removed or renamed.
    pub roster: Vec<String>,
    pub has_lost_duel: bool,
    /// Whether a target came or went. One whose meaning changed has done both.
    pub has_other_targets: bool,
    /// What the baseline guarded and the scenario no longer has.
    pub lost: Vec<String>,
    /// Params, cells and rules that differ.
    pub edits: Vec<String>,
    /// Every value that both have.
    pub compared: Vec<Move>,
    /// Those beyond both tolerance and noise, largest first.
    pub moved: Vec<Move>,
    /// Those too noisy to judge.
    pub undecided: Vec<Move>,
}

/// Today's place of each name in the baseline.
pub struct Places<'b> {
    /// For each side.
    pub rows: [FxHashMap<&'b str, usize>; 2],
    pub settings: FxHashMap<&'b str, usize>,
}

impl Places<'_> {
    pub fn pairing<T>(&self, entry: &RecordedValue<T>) -> Option<Pairing> {
        Some(Pairing {
            setting: *self.settings.get(&*entry.setting)?,
            a: *self.rows[0].get(&*entry.a)?,
            b: *self.rows[1].get(&*entry.b)?,
        })
    }
}

impl Changes {
    /// Nothing is judged yet, and each `after` still holds its `before`.
    pub fn line_up<'b>(baseline: &'b Baseline, game: &Game, targets: &[&ResolvedTarget]) -> (Self, Places<'b>) {
        let (scenario, mut changes) = (&game.scenario, Self::default());
        let parts = design::parts(scenario);
        changes.note_parts(&baseline.parts, &parts);
        let [old, new] = [&baseline.parts, &parts].map(|parts| {
            parts
                .iter()
                .filter(|part| part.kind == "target")
                .map(|part| part.value.to_lowercase())
                .collect::<FxHashSet<_>>()
        });
        changes.has_other_targets = old != new;
        let gone =
            baseline.parts.iter().filter(|part| part.kind == "target" && !new.contains(&part.value.to_lowercase()));
        changes.lost.extend(gone.map(|part| format!("the target “{}” as it was", part.name)));
        let members = design::members(game);
        let rows = [0, 1].map(|side| {
            let (old, new) = (roster(&baseline.rosters, side), roster(&members, side));
            let is_repeat = side == 1 && baseline.rosters[1].is_empty() && members[1].is_empty();
            let names = if is_repeat {
                Self::default().match_rows(old, new, "")
            } else {
                changes.match_rows(old, new, ["Size", "Opponent"][side])
            };
            let place = |name: &str| scenario.rosters()[side].iter().position(|row| row.name == name);
            names.into_iter().filter_map(|(old, new)| Some((old, place(new)?))).collect::<FxHashMap<_, _>>()
        });

        let places = Places { rows, settings: changes.match_settings(baseline, scenario) };
        changes.pair_values(baseline, game, &places, targets);
        targets.iter().for_each(|target| changes.note_scope(target, baseline, &parts, &places));
        changes.count_pairings(baseline, game, &places);
        (changes, places)
    }

    fn match_settings<'b>(&mut self, baseline: &'b Baseline, scenario: &Scenario) -> FxHashMap<&'b str, usize> {
        let mut found = FxHashMap::default();
        for label in baseline.values.iter().map(|entry| &*entry.setting).collect::<BTreeSet<&str>>() {
            match settings::find(label, &baseline.parts, scenario) {
                Some(setting) => drop(found.insert(label, setting)),
                None if label.is_empty() => {
                    self.roster.push("No combination of [across] has the recorded params.".to_owned());
                    self.lost.push("the recorded params".to_owned());
                }
                None => {
                    let combination = format!("combination {}", label.replace(CELL_SEPARATOR, ", "));
                    self.roster.push(format!("The {combination} was removed."));
                    self.lost.push(format!("the {combination}"));
                }
            }
        }
        let came = (0..scenario.settings())
            .filter(|setting| !scenario.across.is_empty() && found.values().all(|known| known != setting));
        self.roster
            .extend(came.map(|setting| format!("The combination {} was added.", scenario.setting_name(setting))));
        found
    }

    /// Those that `pairs` has dropped or taken up, among rows and settings that both have.
    fn count_pairings(&mut self, baseline: &Baseline, game: &Game, places: &Places<'_>) {
        let recorded: FxHashSet<Pairing> = baseline.values.iter().filter_map(|entry| places.pairing(entry)).collect();
        let [a, b, settings] =
            [&places.rows[0], &places.rows[1], &places.settings].map(|known| known.values().collect::<FxHashSet<_>>());
        let is_known = |pairing: &&Pairing| {
            a.contains(&pairing.a) && b.contains(&pairing.b) && settings.contains(&pairing.setting)
        };
        let went = recorded.iter().filter(|&&pairing| !game.fights(pairing)).count();
        let came = game.pairings.iter().filter(is_known).filter(|pairing| !recorded.contains(pairing)).count();
        self.lost.extend((went > 0).then(|| plural(went, "pairing")));
        for (count, verb) in [(went, "dropped"), (came, "took up")] {
            self.roster.extend((count > 0).then(|| format!("The scenario {verb} {}.", plural(count, "pairing"))));
        }
    }

    /// A param or a cell can change which pairings a target picks, though its own text stands.
    fn note_scope(&mut self, target: &ResolvedTarget, baseline: &Baseline, parts: &[Part], places: &Places<'_>) {
        let name = baseline.name_of_target(&target.name, parts);
        let Some(scope) = baseline.scopes.iter().find(|scope| scope.of == name) else { return };
        let is_picked =
            |entry: &&RecordedValue<Subject>| places.pairing(entry).is_some_and(|pairing| target.picks(pairing));
        let picked: FxHashSet<[&str; 3]> = baseline.values.iter().filter(is_picked).map(RecordedValue::names).collect();
        // Whatever else was lost explains it already.
        if self.lost.is_empty() && !digests::of_scope(picked.iter().copied()).eq_ignore_ascii_case(&scope.a) {
            let (was, now) = (scope.value, picked.len());
            self.roster.push(format!("The target “{}” picks other pairings: {now}, where it had {was}.", target.name));
            self.lost.push(format!("the pairings of the target “{}”", target.name));
        }
    }

    fn pair_values(&mut self, baseline: &Baseline, game: &Game, places: &Places<'_>, targets: &[&ResolvedTarget]) {
        let metrics: FxHashMap<Subject, Metric> = Subject::all(game).into_iter().collect();
        let recorded: FxHashSet<&Subject> = baseline.values.iter().map(|entry| &entry.of).collect();
        let came = metrics.keys().filter(|subject| !recorded.contains(subject)).map(|subject| (subject, "added"));
        let went =
            recorded.iter().filter(|subject| !metrics.contains_key(subject)).map(|subject| (*subject, "removed"));
        let mut told: Vec<_> =
            came.chain(went).filter(|(subject, _)| subject.is_named_when_it_comes_or_goes()).collect();
        told.order();
        self.roster.extend(told.iter().map(|(subject, verb)| format!("{subject} was {verb}.")));
        let gone = told.iter().filter(|(_, verb)| *verb == "removed");
        self.lost.extend(gone.map(|(subject, _)| subject.to_string().replacen("The", "the", 1)));
        let asks_worth =
            |pairing: Pairing| targets.iter().any(|target| target.metric == Metric::Worth && target.picks(pairing));
        self.has_lost_duel = recorded.contains(&Subject::Score) && game.scenario.duel.is_none();

        for entry in &baseline.values {
            let (Some(pairing), Some(&metric)) =
                (places.pairing(entry).filter(|&pairing| game.fights(pairing)), metrics.get(&entry.of))
            else {
                continue;
            };
            if metric == Metric::Worth && !asks_worth(pairing) {
                continue;
            }
            let before = if entry.noise == 0.0 && metric.is_share() {
                Estimate::share(entry.value, 1.0, 0)
            } else {
                Estimate::with_error(entry.value, entry.noise, metric.is_share())
            };
            self.compared.push(Move { pairing, metric, before, after: before, is_ceiling: entry.is_ceiling });
        }
    }

    fn note_parts(&mut self, old: &[Part], new: &[Part]) {
        let find = |parts: &'_ [Part], like: &Part| {
            parts.iter().position(|part| (part.kind, &part.name) == (like.kind, &like.name))
        };
        let title = |part: &Part| {
            if part.kind == "section" {
                format!("The {}", part.name)
            } else {
                format!("The {} “{}”", part.kind, part.name)
            }
        };
        let mut gone: Vec<&Part> = old.iter().filter(|part| find(new, part).is_none()).collect();
        let mut rules_differ = gone.iter().any(|part| part.kind == "rule");
        for part in new {
            let edit = match find(old, part).map(|at| &old[at]) {
                Some(was) if was.value.eq_ignore_ascii_case(&part.value) => continue,
                Some(was) if part.name == design::PLAY => {
                    format!("The way of playing went from {} to {}.", was.value, part.value)
                }
                Some(was) if part.kind == "param" => {
                    format!("The param {} went from {} to {}.", part.name, was.value, part.value)
                }
                // The order's digest follows the rules', so it says something new only if they stand.
                Some(_) if part.name == "rule order" && rules_differ => continue,
                Some(_) => format!("{} changed.", title(part)),
                None => match gone
                    .iter()
                    .position(|was| part.kind != "param" && (was.kind, &was.value) == (part.kind, &part.value))
                {
                    Some(at) => format!("{} is now named “{}”.", title(gone.remove(at)), part.name),
                    None => format!("{} was added.", title(part)),
                },
            };
            rules_differ |= part.kind == "rule";
            self.edits.push(edit);
        }
        self.edits.extend(gone.into_iter().map(|part| format!("{} was removed.", title(part))));
    }

    /// Pairs old names with new. A row that left and one that came, of one size, are a renaming.
    fn match_rows<'o, 'n>(&mut self, old: &'o [Member], new: &'n [Member], noun: &str) -> Vec<(&'o str, &'n str)> {
        let mut pairs: Vec<(&Member, &Member)> =
            old.iter().filter_map(|was| Some((was, new.iter().find(|now| now.name == was.name)?))).collect();
        let mut added: Vec<&Member> = new.iter().filter(|now| old.iter().all(|was| was.name != now.name)).collect();
        let mut gone: Vec<&Member> = old.iter().filter(|was| new.iter().all(|now| now.name != was.name)).collect();
        for same_cells in [true, false] {
            gone.retain(|&was| {
                let Some(at) =
                    added.iter().position(|now| now.size == was.size && (!same_cells || now.cells == was.cells))
                else {
                    return true;
                };
                self.roster.push(format!("{noun} “{}” was renamed “{}”.", was.name, added[at].name));
                pairs.push((was, added.remove(at)));
                false
            });
        }
        self.roster.extend(gone.iter().map(|was| format!("{noun} “{}” was removed.", was.name)));
        self.lost.extend(gone.iter().map(|was| format!("the {} “{}”", noun.to_lowercase(), was.name)));
        self.roster.extend(added.iter().map(|now| format!("{noun} “{}” was added.", now.name)));
        for (was, now) in &pairs {
            let cells = |member: &'_ Member| -> Vec<(String, String)> {
                let cells = member.cells.split(CELL_SEPARATOR).filter_map(|cell| cell.split_once('='));
                cells
                    .map(|(column, value)| (column.to_owned(), value.to_owned()))
                    .chain([("size".to_owned(), member.size.to_string())])
                    .collect()
            };
            let before = cells(was);
            for (column, value) in cells(now) {
                let changed = before.iter().find(|cell| cell.0 == column && cell.1 != value);
                self.edits.extend(changed.map(|(_, old)| format!("{}.{column} went from {old} to {value}.", now.name)));
            }
        }
        pairs.into_iter().map(|(was, now)| (was.name.as_str(), now.name.as_str())).collect()
    }
}

fn roster(rosters: &[Vec<Member>; 2], side: usize) -> &[Member] {
    if rosters[side].is_empty() { &rosters[0] } else { &rosters[side] }
}
