//! How the cost of a round on a board grows with its squares and its fighters.

use std::path::Path;

use crate::timing::Aim::AtMost;
use crate::timing::{peak_megabytes, report};
use crate::{in_process, one_thread, written};

/// A square field with a pillar in every sixth square each way. Nobody is ever out, so every fight lasts all its rounds.
fn field(side: usize, fighters: usize) -> String {
    let letter = |x: usize, y: usize| match x {
        _ if x < 2 => 'a',
        _ if x + 2 >= side => 'b',
        _ if x % 6 == 3 && y % 6 == 3 => '#',
        _ => '.',
    };
    let map: String = (0..side).flat_map(|y| (0..side).map(move |x| letter(x, y)).chain(['\n'])).collect();
    format!(
        "sizes = '1..1'\n[board.maps]\nfield = '''\n{map}'''\n[fighter]\nhp = 30000\n[duel]\nout = 'me.hp <= 0'\nmax_rounds = 10\n\
        number = {fighters}\nfocus = '-distance(me, foe)'\n[[rule]]\nname = 'Hit'\n\
        do = 'approach(me, foe, 6, 1); if distance(me, foe) <= 1 {{ foe.hp -= d6; push(foe, me, 1) }}'\n"
    )
}

pub fn board(out: &Path) {
    let time = |side: usize, fighters: usize| {
        in_process(2, written(out, "field.toml", &field(side, fighters)), one_thread().duels(4_000))
    };
    report("time for ten times the squares, from 20 by 20", time(64, 5) / time(20, 5), AtMost(15.0));
    report("time for ten times the squares, up to 128 by 128", time(128, 5) / time(40, 5), AtMost(15.0));
    report("time for ten times the fighters, from 5 a side", time(64, 50) / time(64, 5), AtMost(15.0));
    let arguments = format!("run {} --duels 4k", written(out, "field.toml", &field(64, 50)).display());
    peak_megabytes(&arguments, out).inspect(|&peak| report("peak MB for 50 a side on 64 by 64", peak, AtMost(200.0)));
}
