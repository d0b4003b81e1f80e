//! The rules of a draft: a plain d20 duel on the list's own values, with an assumed param for each value that it lacks.

use super::attacks::{Attacks, MULTIATTACK};
use super::paths::Path;
use super::roles::Role;
use crate::ordering::Order;
use crate::scenario::value::Value;

pub struct Found<'r> {
    pub rows: Vec<&'r Value>,
    /// By role.
    pub paths: [Option<Path>; Role::ALL.len()],
    pub attacks: Option<Attacks>,
}

impl Found<'_> {
    pub fn path(&self, role: Role) -> Option<&Path> {
        self.paths[role as usize].as_ref()
    }

    fn values(&self, role: Role) -> impl Iterator<Item = &Value> {
        self.path(role).into_iter().flat_map(|path| self.rows.iter().filter_map(|row| path.of(row)))
    }

    fn numbers(&self, role: Role) -> Vec<f64> {
        let bare = |value: &Value| {
            if let Value::Formula(text) = value { Value::without_unit(text)?.amount() } else { value.amount() }
        };
        let mut numbers: Vec<f64> = self.values(role).filter_map(bare).map(|number| number.to_f64()).collect();
        numbers.lowest_first(|&number| number);
        numbers
    }

    fn median(&self, role: Role) -> Option<i64> {
        let numbers = self.numbers(role);
        numbers.get(numbers.len() / 2).map(|median| median.round() as i64)
    }

    /// The value that every row gets, if the list has none. It has nothing to do with size, and makes a fight of a few rounds.
    pub fn invented(&self, role: Role) -> Option<i64> {
        let attacks = self.attacks.as_ref();
        match role {
            _ if self.path(role).is_some() => None,
            Role::Health => Some(3 * self.median(Role::Damage).unwrap_or(7).max(1)),
            Role::Armour => Some(10 + self.median(Role::Attack).unwrap_or(5)),
            Role::Attack if attacks.is_none_or(|attacks| attacks.bonus.is_none()) => {
                Some(self.median(Role::Armour).unwrap_or(15) - 10)
            }
            Role::Damage if attacks.is_none() => Some((self.median(Role::Health).unwrap_or(21) / 3).max(1)),
            Role::Attacks if attacks.is_none_or(|attacks| attacks.multiattack.is_none()) => Some(1),
            _ => None,
        }
    }

    /// Whether rows of one rating are too few to pair, as they are where a cost takes many values.
    pub fn has_fine_ratings(&self) -> bool {
        let ratings = self.numbers(Role::Rating);
        ratings.chunk_by(|one, other| one == other).count() * 2 > ratings.len()
    }

    fn formula(&self, role: Role, path: &Path) -> String {
        let (cell, is_whole) = (format!("me{path}"), self.numbers(role).iter().all(|number| number.fract() == 0.0));
        match role {
            Role::Health if self.values(role).any(Value::is_roll) => format!("floor(average({cell}))"),
            Role::Damage if path.rank(&["dpr", "damageperround"]).is_some() => {
                format!("round({cell} / max(me.{}, 1))", self.param(Role::Attacks))
            }
            _ if is_whole => cell,
            _ => format!("round({cell})"),
        }
    }

    /// A name that is also a column's would be ambiguous.
    fn free(&self, name: &str) -> String {
        let is_taken =
            |name: &String| self.rows.iter().any(|row| matches!(row, Value::Record(cells) if cells.contains_key(name)));
        [name.to_owned()]
            .into_iter()
            .chain((2..).map(|copy| format!("{name}{copy}")))
            .find(|name| !is_taken(name))
            .unwrap_or_default()
    }

    fn param(&self, role: Role) -> String {
        self.free(["", "", "full_health", "to_be_hit", "hit_bonus", "blow", "attacks_a_turn", ""][role as usize])
    }

    fn param_line(&self, role: Role) -> Option<String> {
        let (name, what) = (self.param(role), role.label().to_lowercase());
        let Some(value) = self.invented(role) else {
            return self.path(role).map(|path| format!("{name} = \"{}\"  # GUESS", self.formula(role, path)));
        };
        let [low, high] = if matches!(role, Role::Armour | Role::Attack) {
            [value - 4, value + 4]
        } else {
            [(value + 1) / 2, 2 * value]
        };
        Some(format!(
            "{name} = {{ value = {value}, range = [{low}, {high}], assumed = \"The list gives no {what}, so every row has this.\" }}  # GUESS"
        ))
    }

    pub fn rules(&self) -> String {
        let roles = [Role::Health, Role::Armour, Role::Attack, Role::Damage, Role::Attacks];
        let ([health, armour, bonus, blow, attacks], left) = (roles.map(|role| self.param(role)), self.free("hp_left"));
        let params: Vec<String> = roles.into_iter().filter_map(|role| self.param_line(role)).collect();
        let (takes, bonus, harm, rules) = match &self.attacks {
            None => (
                "",
                bonus,
                format!("foe.{left} -= max({blow}, 0)"),
                format!("[[rule]]\nname = \"Attack\"\ndo = \"repeat {attacks} {{ strike(me, foe) }}\"\n"),
            ),
            Some(list) => {
                let bonus = list.bonus.as_ref().map_or(bonus, |bonus| format!("attack{bonus}"));
                let harm = match &list.parts {
                    Some(parts) => {
                        format!("for part in attack{parts} {{ foe.{left} -= max({}, 0) }}", list.first_dice("part"))
                    }
                    None => format!("foe.{left} -= max({}, 0)", list.first_dice("attack")),
                };
                let attacks = (self.path(Role::Attacks).is_some() || list.multiattack.is_none()).then_some(attacks);
                ("takes = [\"attack\"]\n", bonus, harm, list.rules(attacks.as_deref()))
            }
        };
        format!(
            r#"
[params]
{}

[fighter]
{left} = "{health}"

[duel]
out = "me.{left} <= 0"
max_rounds = 300

[move.strike]
assumed = "A list gives no rules. Here a d20 plus the attack bonus must reach the armour; 20 always hits, and 1 always misses."
{takes}do = '''
if d20 >= clamp(foe.{armour} - {bonus}, 2, 20) {{
  {harm}
}}
'''

{rules}"#,
            params.join("\n")
        )
    }
}

impl Attacks {
    fn first_dice(&self, holder: &str) -> String {
        self.dice.iter().map(|dice| format!("{holder}{dice}")).collect::<Vec<_>>().join(" ?? ")
    }

    /// `times` is the param for the number of attacks, where no Multiattack gives that.
    fn rules(&self, times: Option<&str>) -> String {
        let list = format!("me{}", self.list);
        let has_damage = match &self.parts {
            Some(parts) => format!("has(attack{parts})"),
            None => format!(
                "({})",
                self.dice.iter().map(|dice| format!("has(attack{dice})")).collect::<Vec<_>>().join(" or ")
            ),
        };
        let is_attack =
            self.bonus.iter().map(|bonus| format!("has(attack{bonus}) and ")).collect::<String>() + &has_damage;
        let mean = match &self.parts {
            Some(parts) => format!("sum(average({}) for part in attack{parts})", self.first_dice("part")),
            None => format!("average({})", self.first_dice("attack")),
        };
        let strikes = times.map_or("strike(me, foe, attack)".to_owned(), |times| {
            format!("repeat {times} {{ strike(me, foe, attack) }}")
        });
        let best = format!(
            "[[rule]]\nname = \"Attack\"\nabout = \"It makes the attack with the most damage.\"\ndo = '''\n\
             for attack in {list} where {is_attack} by {mean} take 1 {{\n  {strikes}\n}}\n'''\n"
        );
        let Some(multiattack) = self.multiattack.as_ref().filter(|_| times.is_none()) else { return best };
        let step = format!("step{}", multiattack.name);
        let spellings = multiattack
            .spellings
            .iter()
            .map(|[written, meant]| format!("\n  or ({step} == \"{written}\" and attack.name == \"{meant}\")"));
        let is_named = format!("(attack.name == {step}{})", spellings.collect::<String>());
        let routines = multiattack.routines.iter().map(|(path, is_list)| match is_list {
            true => format!("  if has(action{path}) {{ for step in action{path} {{ make(me, foe, step) }}; stop }}\n"),
            false => format!("  if has(action{path}{}) {{ make(me, foe, action{path}); stop }}\n", multiattack.count),
        });
        format!(
            "[move.make]\nabout = \"One step of a Multiattack. A step that is no attack does nothing.\"\ntakes = [\"step\"]\ndo = '''\n\
             for attack in {list} where {is_named} and {is_attack} {{\n  repeat step{} {{ strike(me, foe, attack) }}\n}}\n'''\n\n\
             [[rule]]\nname = \"{MULTIATTACK}\"\nabout = \"It makes the attacks that its Multiattack lists. Of several choices, it takes the first.\"\ndo = '''\n\
             for action in {list} where action.name == \"{MULTIATTACK}\" {{\n{}}}\n'''\n\n{best}",
            multiattack.count,
            routines.collect::<String>()
        )
    }
}
