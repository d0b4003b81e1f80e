//! The forms in which a side chooses outside a rule's own options: `choose`, and the options of a move.

use crate::forms::{Flow, Form, form, passes};
use crate::generate::Generator;
use crate::state::Play;

pub const ACT: &str = "[move.act]
do = 'let omen = d2'
[[move.act.option]]
name = 'Brace'
when = 'me.rage < 2'
habit = 'omen == 2'
do = 'me.rage += 1'
[[move.act.option]]
name = 'Jab'
do = 'foe.hp -= min(me.rage, omen); me.rage = 0'
";

/// The place of the option that `me`'s side takes.
pub fn taken(play: &mut Play, ways: [&str; 2], options: usize, habit: usize) -> usize {
    let side = play.me().side;
    match ways[side] {
        "habit" => habit,
        "random" => play.throws.die(options as i64) as usize - 1,
        _ => play.best(options, side),
    }
}

impl Generator {
    /// A choice, which may stand in a loop and leave it.
    pub fn choice(&mut self) -> Form<Flow> {
        let choice = if self.has_groups && self.below(4) > 0 { self.choose() } else { self.act() };
        match self.below(4) {
            0 => choice,
            1 => form(format!("for i in 1..2 {{ {choice}; if foe.hp < 2 {{ break }}; me.last = i }}"), move |play| {
                passes(2, |pass| match choice.of(play) {
                    Flow::Stop => Flow::Stop,
                    _ if play.foe().hp < 2 => Flow::Break,
                    _ => {
                        play.me().last = pass;
                        Flow::Next
                    }
                })
            }),
            _ => {
                form(format!("repeat me.size {{ {choice} }}"), move |play| passes(play.me().size, |_| choice.of(play)))
            }
        }
    }

    fn act(&mut self) -> Form<Flow> {
        let ways = self.play;
        form("act(me, foe)", move |play| {
            let omen = play.throws.die(2);
            if play.me().rage < 2 && taken(play, ways, 2, usize::from(omen != 2)) == 0 {
                play.me().rage += 1;
            } else {
                play.foe().hp -= std::mem::take(&mut play.me().rage).min(omen);
            }
            Flow::Next
        })
    }
}
