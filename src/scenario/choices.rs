//! The options of a rule or a move, and the ways in which a side chooses among them.

use std::fmt;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::fields::{name, notes, one_of};
use super::keys::{self, Section};
use super::model::{Choices, PlayPolicy, RuleOption, Scenario};
use super::tree::{Content, Item};
use crate::diagnostic::{Result, Text, suggest};
use crate::limits;

impl PlayPolicy {
    /// In the order of [`keys::PLAY_POLICIES`].
    const ALL: [Self; 4] = [Self::Best, Self::Habit, Self::Random, Self::Lookahead];

    /// Whether it plays to win, which takes working out.
    pub fn is_strong(self) -> bool {
        matches!(self, Self::Best | Self::Lookahead)
    }

    /// "best", or "best,habit", as `--play` takes it.
    pub fn name_of([a, b]: [Self; 2]) -> String {
        if a == b { a.to_string() } else { format!("{a},{b}") }
    }

    fn matched(ways: [Self; 2]) -> Result<[Self; 2], String> {
        match ways.contains(&Self::Best) && ways.contains(&Self::Lookahead) {
            true => Err("`best` cannot play against `lookahead`; give both sides one of them".to_owned()),
            false => Ok(ways),
        }
    }

    /// Reads `best`, or `best,habit` for the two sides.
    pub fn parse(text: &str) -> Result<[Self; 2], String> {
        let way = |word: &str| {
            let at = keys::PLAY_POLICIES.iter().position(|known| known.eq_ignore_ascii_case(word.trim()));
            at.map(|at| Self::ALL[at]).ok_or_else(|| {
                format!("`{}` is no way of playing; {}", word.trim(), suggest(word.trim(), keys::PLAY_POLICIES))
            })
        };
        let (a, b) = text.split_once(',').unwrap_or((text, text));
        Self::matched([way(a)?, way(b)?])
    }
}

impl fmt::Display for PlayPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(keys::PLAY_POLICIES[*self as usize])
    }
}

pub(super) fn play(item: &Item) -> Result<[PlayPolicy; 2]> {
    const FORMS: &str = "write `play = \"habit\"`, or one for each side, as `play = [\"best\", \"habit\"]`";
    let way = |item: &Item| one_of(item, keys::PLAY_POLICIES).map(|at| PlayPolicy::ALL[at]);
    match &item.content {
        Content::List(ways) if let [a, b] = &ways[..] => {
            PlayPolicy::matched([way(a)?, way(b)?]).map_err(|why| item.span.error(why).hint(FORMS))
        }
        Content::Text(text) => PlayPolicy::parse(&text.value).map_err(|why| text.span.error(why).hint(FORMS)),
        _ => Err(item.span.error("expected one way of playing here, or two").hint(FORMS)),
    }
}

/// A rule's or a move's own script, which one with options may leave out, and its choices.
pub(super) fn with_script(section: &Section<'_>, item: &Item, noun: &str) -> Result<(Text, Choices)> {
    let options = section.optional("option", options)?.unwrap_or_default();
    let chooser = |item: &Item| match options[..] {
        [] => Err(item
            .key
            .error(format!("this {noun} has no options to choose from"))
            .hint(format!("add a `[[{}.option]]` below it", if noun == "move" { "move.NAME" } else { noun }))),
        _ => one_of(item, keys::CHOOSERS),
    };
    let foe_chooses = section.optional("chooser", chooser)? == Some(1);
    let script = match options[..] {
        [] => section.required("do", Item::text)?,
        _ => section.optional("do", Item::text)?.unwrap_or_else(|| Text::new("", &item.span)),
    };
    let has_choose = has_choose(&script);
    Ok((script, Choices { options, foe_chooses, has_choose }))
}

/// `choose` is a free name too. It starts a choice only before a name and `in`.
pub fn starts_choose(text: &str) -> bool {
    static CHOOSE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^choose[ \t]+[^\s(=]+[ \t]+in\b").expect("a valid pattern"));
    text.starts_with("choose") && CHOOSE.is_match(text)
}

fn has_choose(script: &Text) -> bool {
    let mut lines = script.value.lines().filter_map(|line| line.split('#').next());
    lines.any(|line| line.match_indices("choose").any(|(at, _)| starts_choose(&line[at..])))
}

fn options(item: &Item) -> Result<Vec<RuleOption>> {
    let option = |item: &Item| {
        let section = Section::open(item, "an option", keys::OPTION)?;
        let script = section.optional("do", Item::text)?.unwrap_or_else(|| Text::new("", &item.span));
        Ok(RuleOption {
            name: section.required("name", name)?,
            when: section.optional("when", Item::formula)?,
            habit: section.optional("habit", Item::formula)?,
            script,
            off: section.optional("off", Item::truth)?.unwrap_or(false),
            notes: notes(&section)?,
        })
    };
    let options: Vec<RuleOption> = item.table()?.values().map(option).collect::<Result<_>>()?;
    match options.get(limits::OPTIONS) {
        Some(extra) => Err(extra
            .name
            .span
            .error(format!("this is past the limit of {} options", limits::OPTIONS))
            .hint("split the choice over two rules")),
        None => Ok(options),
    }
}

impl Scenario {
    /// The rules and then the moves, each with its name and whether it is on. A place among them is a *holder*.
    fn holders(&self) -> impl Iterator<Item = (&str, &Choices, bool)> {
        let rules = self.rules.iter().map(|rule| (&*rule.name.value, &rule.choices, !rule.off));
        rules.chain(self.moves.iter().map(|found| (&*found.name.value, &found.choices, !found.off)))
    }

    pub fn holder(&self, holder: usize) -> (&str, &Choices) {
        match holder.checked_sub(self.rules.len()) {
            None => (&self.rules[holder].name.value, &self.rules[holder].choices),
            Some(at) => (&self.moves[at].name.value, &self.moves[at].choices),
        }
    }

    pub fn option(&self, (holder, option): (usize, usize)) -> &RuleOption {
        &self.holder(holder).1.options[option]
    }

    /// Each that is on, in order, as the places of its holder and of itself.
    pub fn options(&self) -> Vec<(usize, usize)> {
        let holders = self.holders().enumerate().filter(|(_, (.., is_on))| *is_on);
        holders.flat_map(|(at, (_, choices, _))| choices.options_on().map(move |(option, _)| (at, option))).collect()
    }

    pub fn has_choices(&self) -> bool {
        self.holders().any(|(_, choices, is_on)| is_on && (choices.has_choose || choices.options_on().next().is_some()))
    }

    pub fn has_an_option_off(&self) -> bool {
        self.holders().any(|(_, choices, _)| choices.options.iter().any(|option| option.off))
    }

    /// Whether a fight cannot be played until a way of winning it has been worked out.
    pub fn has_strong_play(&self) -> bool {
        self.duel.is_some() && self.play.iter().any(|way| way.is_strong()) && self.has_choices()
    }

    pub fn plays_best_first(&self) -> bool {
        self.play.contains(&PlayPolicy::Best) && self.has_strong_play()
    }

    /// The place of the measure that strong play aims at.
    pub fn goal(&self) -> Option<usize> {
        let name = self.duel.as_ref()?.goal.as_ref()?;
        self.measures.iter().position(|measure| measure.name.value == name.value)
    }

    pub fn check_goal(&self) -> Result<()> {
        let Some(name) = self.duel.as_ref().and_then(|duel| duel.goal.as_ref()) else { return Ok(()) };
        let (message, hint) = match self.goal().map(|at| &self.measures[at]) {
            None => {
                return Err(name
                    .span
                    .error(format!("there is no measure named `{}`", name.value))
                    .hint(suggest(&name.value, self.measures.iter().map(|measure| &*measure.name.value))));
            }
            Some(measure) if !measure.at_end => {
                ("a goal is measured when the fight is over", "add `on = \"end\"` to that measure")
            }
            Some(measure) if measure.when.is_some() => {
                ("a goal needs a value for every fight", "use `if` in that measure's value, in place of its `when`")
            }
            Some(_) => return Ok(()),
        };
        Err(name.span.error(message).hint(hint))
    }

    /// "Act.Drink", as `--off` takes it.
    pub fn option_path(&self, option: (usize, usize)) -> String {
        format!("{}.{}", self.holder(option.0).0, self.option(option).name.value)
    }

    /// Its own name, unless another option has that too.
    pub fn option_name(&self, option: (usize, usize)) -> String {
        let name = &self.option(option).name.value;
        let is_shared = self
            .holders()
            .flat_map(|(_, choices, _)| &choices.options)
            .filter(|other| other.name.value == *name)
            .count()
            > 1;
        if is_shared { self.option_path(option) } else { name.to_string() }
    }

    pub fn play_name(&self) -> String {
        PlayPolicy::name_of(self.play)
    }
}

impl Choices {
    /// Each with its place.
    pub fn options_on(&self) -> impl Iterator<Item = (usize, &RuleOption)> {
        self.options.iter().enumerate().filter(|(_, option)| !option.off)
    }
}
