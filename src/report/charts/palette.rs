//! Colours. Blue against orange stays apart under each common kind of colour blindness.

use plotters::style::RGBColor;

// The page's style sheet knows these five by value, and swaps them in dark mode.
pub const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);
pub const INK: RGBColor = RGBColor(0x1F, 0x29, 0x33);
pub const MUTED: RGBColor = RGBColor(0x5A, 0x66, 0x75);
pub const GRID: RGBColor = RGBColor(0xDC, 0xE1, 0xE7);
pub const BAND: RGBColor = RGBColor(0xE3, 0xF2, 0xEC);

pub const BLUE: RGBColor = RGBColor(0x2F, 0x7E, 0xC2);
pub const ORANGE: RGBColor = RGBColor(0xD9, 0x73, 0x1A);
pub const GREEN: RGBColor = RGBColor(0x00, 0x9E, 0x73);

/// After Okabe and Ito, with the yellow darkened and the black lightened to show on either ground.
pub const SERIES: [RGBColor; 8] = [
    BLUE,
    ORANGE,
    GREEN,
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x8C, 0x8C, 0x8C),
    RGBColor(0x9A, 0x8F, 0x1E),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Orange, through nearly white at a half, to blue.
    Diverging,
    Rising,
    Warning,
}

impl Scale {
    /// `place` runs from 0 to 1.
    pub fn at(self, place: f64) -> RGBColor {
        const STOPS: [[f64; 3]; 5] = [
            [166.0, 74.0, 4.0],
            [244.0, 168.0, 88.0],
            [244.0, 244.0, 242.0],
            [126.0, 180.0, 220.0],
            [24.0, 88.0, 160.0],
        ];
        let place = match self {
            Self::Diverging => place,
            Self::Rising => 0.5 + place / 2.0,
            Self::Warning => 0.5 - place / 2.0,
        };
        let place = place.clamp(0.0, 1.0) * 4.0;
        let below = (place as usize).min(3);
        let [red, green, blue] = [0, 1, 2].map(|part| {
            (STOPS[below][part] + (STOPS[below + 1][part] - STOPS[below][part]) * (place - below as f64)).round() as u8
        });
        RGBColor(red, green, blue)
    }
}

/// Whether white stands out from it better than black does, by WCAG's measure of contrast.
pub fn is_dark(RGBColor(red, green, blue): RGBColor) -> bool {
    let [red, green, blue] = [red, green, blue].map(|part| ((f64::from(part) / 255.0 + 0.055) / 1.055).powf(2.4));
    0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.179
}

pub fn in_hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Not [`INK`] or [`PAPER`], which dark mode would swap while the cell stayed as it is.
pub fn text_on(ground: RGBColor) -> RGBColor {
    if is_dark(ground) { RGBColor(0xFE, 0xFE, 0xFE) } else { RGBColor(0x11, 0x11, 0x11) }
}
