//! A grid of coloured cells, with their numbers while there is room.

use rustc_hash::FxHashSet;

use super::palette::{Scale, text_on};
use super::picture::{Label, MARGIN, Pen, Picture, TEXT, WIDTH, widest};

/// Past this many cells on a side, neighbours are averaged.
const MOST_CELLS: usize = 100;
/// An axis title of up to this width is never cut.
const SHORT_TITLE: f64 = 130.0;
const MOST_NUMBERED: usize = 40;
const LABEL_ROOM: f64 = 130.0;

pub struct Cell {
    /// On the scale, from 0 to 1.
    pub place: f64,
    pub text: String,
}

pub struct HeatMap<'a> {
    pub title: &'a str,
    pub caption: &'a str,
    /// Each axis's title and labels: the rows', then the columns'.
    pub axes: [(String, Vec<Label>); 2],
    pub cell: &'a dyn Fn(usize, usize) -> Option<Cell>,
    pub scale: Scale,
    /// What the two ends of the scale mean.
    pub legend: [String; 2],
}

impl HeatMap<'_> {
    pub fn picture(&self) -> Picture {
        let counts = [0, 1].map(|axis| self.axes[axis].1.len());
        let strides = counts.map(|count| count.div_ceil(MOST_CELLS));
        let [rows, columns] = [0, 1].map(|axis| counts[axis].div_ceil(strides[axis]));
        let numbered = rows.max(columns) <= MOST_NUMBERED;
        let labels = [0, 1].map(|axis| {
            self.axes[axis]
                .1
                .iter()
                .step_by(strides[axis])
                .map(|label| label.within(LABEL_ROOM, TEXT))
                .collect::<Vec<_>>()
        });
        let left = MARGIN + 22.0 + widest(&labels[0], TEXT).ceil() + 6.0;
        let cells: Vec<Option<Cell>> =
            (0..rows * columns).map(|at| self.block([at / columns, at % columns], strides)).collect();
        let texts: FxHashSet<&String> = cells.iter().flatten().filter(|_| numbered).map(|cell| &cell.text).collect();
        let texts: Vec<Label> = texts.into_iter().map(Label::from).collect();
        let narrowest = if numbered {
            widest(&texts, TEXT - 1.0).max(16.0) + 3.0
        } else {
            (800.0 / rows.max(columns) as f64).min(20.0)
        };
        let width = ((WIDTH - left - MARGIN) / columns as f64).min(110.0).floor().max(narrowest.ceil());
        let height = if numbered {
            width.clamp(24.0, if rows > 12 { 26.0 } else { 36.0 })
        } else {
            (800.0 / rows as f64).clamp(8.0, 24.0).floor()
        };
        let right = left + width * columns as f64;

        let mut picture = Picture::new(WIDTH.max(right + MARGIN), self.title, self.caption);
        let turned = widest(&labels[1], TEXT) > width - 4.0;
        picture.text(
            [(left + right) / 2.0, picture.height + 6.0],
            Label::from(&self.axes[1].0).within(SHORT_TITLE.max(right - left), TEXT),
            Pen::CENTRE.muted(),
        );
        let row_title = Label::from(&self.axes[0].0).within(SHORT_TITLE.max(height * rows as f64 + 60.0), TEXT);
        let (length, headings) = (row_title.width(TEXT), 22.0 + if turned { widest(&labels[1], TEXT) } else { TEXT });
        // A title that is longer than the rows stands beside the headings too, and so stays clear of the key.
        let top = (picture.height + headings.max(length - height * rows as f64)).round();
        let bottom = top + height * rows as f64;
        picture.text([MARGIN + 7.0, bottom - length.max(bottom - top) / 2.0], row_title, Pen::CENTRE.muted().turned());
        for (row, label) in labels[0].iter().enumerate().step_by((15.0 / height).ceil() as usize) {
            picture.text([left - 6.0, top + height * (row as f64 + 0.5)], label.clone(), Pen::RIGHT);
        }
        for (column, label) in labels[1].iter().enumerate().step_by((15.0 / width).ceil() as usize) {
            let (y, pen) = if turned { (top - 5.0, Pen::LEFT.turned()) } else { (top - 11.0, Pen::CENTRE) };
            picture.text([left + width * (column as f64 + 0.5), y], label.clone(), pen);
        }
        let gap = f64::from(numbered);
        for (at, cell) in cells.into_iter().enumerate().filter_map(|(at, cell)| Some((at, cell?))) {
            let [x, y] = [left + width * (at % columns) as f64, top + height * (at / columns) as f64];
            let colour = self.scale.at(cell.place);
            picture.block([[x, y], [x + width - gap, y + height - gap]], colour);
            if numbered {
                picture.text(
                    [x + width / 2.0, y + height / 2.0],
                    cell.text,
                    Pen { colour: text_on(colour), size: TEXT - 1.0, ..Pen::CENTRE },
                );
            }
        }
        self.draw_legend(&mut picture, bottom + 14.0);
        picture
    }

    fn block(&self, at: [usize; 2], strides: [usize; 2]) -> Option<Cell> {
        let [rows, columns] =
            [0, 1].map(|axis| at[axis] * strides[axis]..self.axes[axis].1.len().min((at[axis] + 1) * strides[axis]));
        let mut cells: Vec<Cell> =
            rows.flat_map(|row| columns.clone().filter_map(move |column| (self.cell)(row, column))).collect();
        let place = cells.iter().map(|cell| cell.place).sum::<f64>() / cells.len() as f64;
        cells.pop().map(|cell| Cell { place, ..cell })
    }

    pub(super) fn draw_legend(&self, picture: &mut Picture, top: f64) {
        const STEPS: u32 = 11;
        const STEP: f64 = 12.0;
        let start = (picture.width / 2.0 - STEP * f64::from(STEPS) / 2.0).round();
        for step in 0..STEPS {
            let x = start + STEP * f64::from(step);
            picture.block([[x, top], [x + STEP, top + 12.0]], self.scale.at(f64::from(step) / f64::from(STEPS - 1)));
        }
        picture.text([start - 8.0, top + 6.0], &self.legend[0], Pen::RIGHT.muted());
        picture.text([start + STEP * f64::from(STEPS) + 8.0, top + 6.0], &self.legend[1], Pen::LEFT.muted());
        picture.height = top + 12.0 + MARGIN;
    }
}
