//! What a fight needs of a list, and the headings under which lists usually have it.

use std::cmp::Reverse;

use super::paths::Path;
use crate::diagnostic::{Error, Result, suggest};
use crate::scenario::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Name,
    Size,
    Health,
    Armour,
    Attack,
    Damage,
    Attacks,
    Rating,
}

impl Role {
    pub const ALL: [Self; 8] =
        [Self::Name, Self::Size, Self::Health, Self::Armour, Self::Attack, Self::Damage, Self::Attacks, Self::Rating];

    /// As `--column` takes it.
    pub fn name(self) -> &'static str {
        ["name", "size", "health", "armour", "attack", "damage", "attacks", "rating"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Name", "Size", "Health", "Armour", "Attack bonus", "Damage", "Attacks a turn", "Rating"][self as usize]
    }

    /// The likeliest first, with their words run together.
    pub fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Name | Self::Size => &[],
            Self::Health => &[
                "hp",
                "hitpoints",
                "health",
                "maxhp",
                "hpmax",
                "averagehp",
                "hpavg",
                "avghp",
                "hitpointsavg",
                "basehp",
                "wounds",
                "life",
                "lifepoints",
                "stamina",
                "endurance",
                "w",
                "hitpointsroll",
                "hpdice",
                "hitdice",
                "hd",
            ],
            Self::Armour => &[
                "ac",
                "armorclass",
                "armourclass",
                "aac",
                "defense",
                "defence",
                "difficulty",
                "guard",
                "evasion",
                "def",
                "armor",
                "armour",
            ],
            Self::Attack => &[
                "attackbonus",
                "tohit",
                "tohitbonus",
                "attackmod",
                "attackmodifier",
                "hitbonus",
                "atkbonus",
                "atk",
                "attack",
                "baseattack",
                "baseattackbonus",
                "bab",
                "accuracy",
            ],
            Self::Damage => &[
                "damage",
                "dmg",
                "damagedice",
                "damageroll",
                "attackdamage",
                "meleedamage",
                "averagedamage",
                "maxhit",
                "dpr",
                "damageperround",
            ],
            Self::Attacks => &[
                "numattacks",
                "numberofattacks",
                "attacksperround",
                "noofattacks",
                "attackcount",
                "attacks",
                "multiattack",
            ],
            Self::Rating => &[
                "challengerating",
                "cr",
                "challenge",
                "level",
                "lvl",
                "combatlevel",
                "tier",
                "rank",
                "rating",
                "threat",
                "cost",
                "points",
                "pts",
                "manacost",
            ],
        }
    }

    /// Whether a value can play this role.
    pub fn accepts(self, value: &Value) -> bool {
        value.is_number_or_roll() && (matches!(self, Self::Health | Self::Damage | Self::Attacks) || !value.is_roll())
    }

    /// The likeliest of these places in which most of the records have a usable value.
    pub fn find<'p>(self, paths: impl IntoIterator<Item = &'p Path>, records: &[&Value]) -> Option<&'p Path> {
        let is_usable = |path: &Path| {
            2 * records.iter().filter(|record| path.of(record).is_some_and(|value| self.accepts(value))).count()
                > records.len()
        };
        let ranked = paths.into_iter().filter_map(|path| Some((path.rank(self.headings())?, path)));
        // Of two fields with one name, such as a score and a bonus to it, the greater is likelier.
        let total = |path: &Path| {
            records.iter().filter_map(|record| path.of(record)?.amount()).map(|amount| amount.to_f64()).sum::<f64>()
                as i64
        };
        ranked
            .filter(|(_, path)| is_usable(path))
            .min_by_key(|(rank, path)| (*rank, path.0.len(), Reverse(total(path))))
            .map(|(_, path)| path)
    }
}

/// What the user has said: for each role a heading, or `None` for "the list has none".
#[derive(Default)]
pub struct Corrections<'c>(Vec<(Role, Option<&'c str>)>);

impl<'c> Corrections<'c> {
    /// Each is as `health=Wounds`.
    pub fn read(written: &'c [String]) -> Result<Self> {
        let read = |correction: &'c String| {
            let form = || {
                Error::new(format!("`--column {correction}` names no column")).hint("write `--column health=Wounds`")
            };
            let (name, column) =
                correction.split_once('=').filter(|(_, column)| !column.trim().is_empty()).ok_or_else(form)?;
            let name = name.trim().to_lowercase().replace("armor", "armour");
            let unknown = || {
                Error::new(format!("a draft has no use for `{name}`")).hint(suggest(&name, Role::ALL.map(Role::name)))
            };
            let role = Role::ALL.into_iter().find(|role| role.name() == name).ok_or_else(unknown)?;
            Ok((role, Some(column.trim()).filter(|column| !column.eq_ignore_ascii_case("none"))))
        };
        written.iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub fn of(&self, role: Role) -> Option<Option<&'c str>> {
        self.0.iter().rfind(|(known, _)| *known == role).map(|(_, column)| *column)
    }
}
