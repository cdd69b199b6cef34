//! Draws the grids. Each kind of square has its own sign, so colour is never the only signal.

use console::{Alignment, StyledObject, pad_str, style};
use deepsix_client::{Cell, GridView, MatchView};
use deepsix_rules::{Board, Layout, Rules, Seat, Square};

use super::narrate::name_of;

/// Wide enough for the largest grid, and for fifteen ships afloat.
const PANEL_WIDTH: usize = 39;

fn sign(cell: Cell) -> StyledObject<char> {
    match cell {
        Cell::Ship => style('■').green(),
        Cell::Mine => style('+').magenta(),
        Cell::Miss => style('o').cyan(),
        Cell::Marked => style('~').cyan(),
        Cell::Hit => style('X').yellow().bold(),
        Cell::Sunk => style('#').red().bold(),
        Cell::Blast => style('*').magenta().bold(),
        _ => style('·').blue(),
    }
}

pub fn legend(rules: &Rules) -> String {
    let mut keys = vec![(Cell::Ship, "ship"), (Cell::Miss, "miss"), (Cell::Hit, "hit"), (Cell::Sunk, "sunk")];
    keys.extend(rules.marks_water().then_some((Cell::Marked, "water")));
    if rules.advanced {
        keys.extend([(Cell::Mine, "mine"), (Cell::Blast, "mine set off")]);
    }
    keys.iter().map(|&(cell, word)| format!("{} {word}", sign(cell))).collect::<Vec<_>>().join("   ")
}

/// A fleet that is being placed.
pub fn fleet(layout: &Layout, rules: &Rules) -> String {
    let ships = layout.ship_squares();
    let cell = |at| match (ships.contains(at), layout.mine == Some(at)) {
        (true, _) => Cell::Ship,
        (_, true) => Cell::Mine,
        _ => Cell::Open,
    };
    format!("\n{}", rows(rules.grid, layout.aa, cell).join("\n"))
}

/// The player's waters and the opponent's, side by side.
pub fn battle(view: &MatchView, seat: Seat) -> String {
    let own = panel("Your fleet", view.grid(seat));
    let other = panel(&name_of(view, seat.other()), view.grid(seat.other()));
    let lines = own.iter().zip(other);
    lines.map(|(left, right)| format!("\n{}{right}", pad_str(left, PANEL_WIDTH, Alignment::Left, None))).collect()
}

fn panel(title: &str, grid: &GridView) -> Vec<String> {
    let afloat: String = grid.afloat().iter().map(|len| format!(" {len}")).collect();
    let mut lines = vec![format!("   {}", style(title).bold())];
    lines.extend(rows(grid.size(), grid.layout().and_then(|layout| layout.aa), |at| grid.cell(at)));
    lines.push(format!("Afloat:{}", if afloat.is_empty() { " none" } else { &afloat }));
    lines
}

fn rows(size: u8, battery: Option<u8>, cell: impl Fn(Square) -> Cell) -> Vec<String> {
    let letters: String = ('A'..).take(size.into()).flat_map(|letter| [' ', letter]).collect();
    let squares: Vec<Square> = Board::full(size).squares().collect();
    let rows = (1..).zip(squares.chunks(size.into())).map(|(number, row): (u8, _)| {
        let signs: String = row.iter().map(|&at| format!(" {}", sign(cell(at)))).collect();
        let is_covered = battery.is_some_and(|upper| upper == number || upper == number - 1);
        format!("{number:>2}{signs}{}", if is_covered { " aa" } else { "" })
    });
    std::iter::once(format!("  {letters}")).chain(rows).collect()
}

#[cfg(test)]
mod tests {
    use deepsix_rules::{Direction, Preset, Ship};

    use super::*;

    #[test]
    fn a_fleet_is_drawn_with_its_defenses() {
        let mut layout = Layout::new(vec![Ship { at: "B1".parse().unwrap(), len: 2, dir: Direction::Down }]);
        layout.mine = Some("G3".parse().unwrap());
        layout.aa = Some(2);
        let drawn = fleet(&layout, &Preset::Quick7.rules());
        let drawn = console::strip_ansi_codes(&drawn);
        let expected = "
   A B C D E F G
 1 · ■ · · · · ·
 2 · ■ · · · · · aa
 3 · · · · · · + aa
 4 · · · · · · ·
";
        assert!(drawn.starts_with(expected), "{drawn}");
    }
}
