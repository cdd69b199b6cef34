//! An exact count of the layouts that agree with all that has been seen.
//!
//! It sweeps the grid in reading order, and at each square starts a ship or doesn't. Partial layouts that leave the
//! same task behind them are merged, so each whole layout is one path through a graph that is far smaller than their number.

use deepsix_rules::{Board, Square};
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use rand::RngExt;

use super::{Chance, weighed};
use crate::{
    ShooterRng, Sight,
    places::{LENGTHS, MAX_GRID, Place, cell},
    sight::Scan,
};

/// Bounds the memory of a count, to about 80 MB.
const MOST_EDGES: usize = 3_000_000;

pub struct Count {
    /// By the node that they leave. The first node is the start, and the last is the end.
    edges: Vec<Edge>,
    /// For each node, the paths from it to the end.
    paths_out: Vec<f64>,
    /// The candidates' places, and then the wrecks'.
    places: Vec<&'static Place>,
}

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    /// The ship that starts here, by its index in `places`.
    starts: Option<u16>,
}

/// All that the squares ahead need to know of those behind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frontier {
    blocked: Board,
    /// The ship squares under the scans that the sweep has yet to leave.
    scanned_ships: Board,
    /// How many ships of each length are afloat and not placed.
    left_over: [u8; LENGTHS],
}

/// One square of the sweep.
struct Stop {
    at: Square,
    /// The indices of the places that start here.
    starting: Vec<u16>,
    /// The hits further on, and the squares of the places that start further on.
    ahead: Board,
    /// The scans whose last square this is.
    scans_ending: Vec<Scan>,
    /// The squares of those that end further on.
    scanned_ahead: Board,
}

impl Count {
    /// `None` if more than `widest` frontiers are alive at some square, the graph is too large, or no layout agrees.
    pub fn of(sight: &Sight, candidates: &[Chance], widest: usize) -> Option<Count> {
        let places: Vec<_> = candidates.iter().map(|candidate| candidate.place).chain(wreck_places(sight)).collect();
        let mut layer = IndexSet::with_hasher(FixedState::default());
        layer.insert(Frontier {
            blocked: Board::EMPTY,
            scanned_ships: Board::EMPTY,
            left_over: sight.afloat_by_length(),
        });
        let mut next = IndexSet::with_hasher(FixedState::default());
        let mut edges = Vec::new();
        let mut first_node = 0;
        for stop in stops(sight, &places) {
            let first_of_next = first_node + layer.len() as u32;
            let is_hit = sight.hits.contains(stop.at);
            for (from, frontier) in (first_node..).zip(&layer) {
                let mut link = |frontier: Frontier, starts| {
                    if let Some(frontier) = stop.leave(frontier) {
                        edges.push(Edge { from, to: first_of_next + next.insert_full(frontier).0 as u32, starts });
                    }
                };
                // No ship's margin holds a hit, so a blocked hit is one that a ship covers.
                if frontier.blocked.contains(stop.at) || !is_hit {
                    link(*frontier, None);
                }
                for &index in &stop.starting {
                    let is_wreck = usize::from(index) >= candidates.len();
                    if let Some(frontier) = frontier.with_ship(places[usize::from(index)], is_wreck) {
                        link(frontier, Some(index));
                    }
                }
            }
            if next.len() > widest || edges.len() > MOST_EDGES {
                return None;
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
            first_node = first_of_next;
        }
        // Nothing lies ahead of the last square, so at most one frontier is left.
        let mut paths_out = vec![0.0; first_node as usize];
        paths_out.push(layer.first().map(|_| 1.0)?);
        edges.iter().rev().for_each(|edge| paths_out[edge.from as usize] += paths_out[edge.to as usize]);
        edges.retain(|edge| paths_out[edge.to as usize] > 0.0);
        Some(Count { edges, paths_out, places })
    }

    /// Ships of one length are interchangeable.
    pub fn total(&self) -> f64 {
        self.paths_out[0]
    }

    pub fn chances(&self, candidates: &[Chance]) -> Vec<Chance> {
        let mut paths_in = vec![0.0; self.paths_out.len()];
        paths_in[0] = 1.0;
        let mut layouts_with = vec![0.0; self.places.len()];
        for edge in &self.edges {
            let arriving = paths_in[edge.from as usize];
            paths_in[edge.to as usize] += arriving;
            if let Some(index) = edge.starts {
                layouts_with[usize::from(index)] += arriving * self.paths_out[edge.to as usize];
            }
        }
        weighed(candidates, &layouts_with, self.total())
    }

    /// The ship squares of every layout, or of `most` that are spread evenly among them.
    pub fn layouts(&self, most: usize, rng: &mut ShooterRng) -> Vec<Board> {
        let mut first_edge = vec![0; self.paths_out.len()];
        self.edges.iter().enumerate().rev().for_each(|(index, edge)| first_edge[edge.from as usize] = index);
        let wanted = self.total().min(most as f64);
        let stride = self.total() / wanted;
        let ranks = (0..wanted as u32).map(|stratum| ((f64::from(stratum) + rng.random::<f64>()) * stride).floor());
        ranks.map(|rank| self.layout(rank, &first_edge)).collect()
    }

    /// Follows the path that has `rank` others before it.
    fn layout(&self, mut rank: f64, first_edge: &[usize]) -> Board {
        let mut squares = Board::EMPTY;
        let mut node = 0;
        while node + 1 < self.paths_out.len() {
            let mut taken = self.edges[first_edge[node]];
            for &edge in self.edges[first_edge[node] + 1..].iter().take_while(|edge| edge.from as usize == node) {
                if rank < self.paths_out[taken.to as usize] {
                    break;
                }
                rank -= self.paths_out[taken.to as usize];
                taken = edge;
            }
            squares |= taken.starts.map_or(Board::EMPTY, |index| self.places[usize::from(index)].squares);
            node = taken.to as usize;
        }
        squares
    }
}

impl Frontier {
    fn with_ship(mut self, place: &Place, is_wreck: bool) -> Option<Frontier> {
        if place.squares.intersects(self.blocked) {
            return None;
        }
        if !is_wreck {
            self.left_over[place.len()] = self.left_over[place.len()].checked_sub(1)?;
        }
        self.blocked |= place.keeps_clear;
        self.scanned_ships |= place.squares;
        Some(self)
    }
}

impl Stop {
    /// Forgets what no longer matters. `None` if the layout can't be finished.
    fn leave(&self, frontier: Frontier) -> Option<Frontier> {
        let Frontier { blocked, scanned_ships, left_over } = frontier;
        let needed: usize = left_over.iter().enumerate().map(|(len, &ships)| len * usize::from(ships)).sum();
        let agrees = needed <= (self.ahead - blocked).len()
            && self.scans_ending.iter().all(|scan| (scan.squares & scanned_ships).len() == scan.count);
        agrees.then_some(Frontier {
            blocked: blocked & self.ahead,
            scanned_ships: scanned_ships & self.scanned_ahead,
            left_over,
        })
    }
}

/// The square that sank a wreck is a hit that only its own places cover, so each layout has exactly one of them.
fn wreck_places(sight: &Sight) -> impl Iterator<Item = &'static Place> {
    sight.wrecks.iter().enumerate().flat_map(move |(index, wreck)| {
        let others = sight.wrecks[..index].iter().chain(&sight.wrecks[index + 1..]);
        let taken = others.fold(Board::EMPTY, |taken, other| taken | other.surely_keeps_clear());
        wreck.places.iter().copied().filter(move |place| !place.squares.intersects(taken) && !place.touches(sight.hits))
    })
}

/// The squares at which something can happen, in reading order.
fn stops(sight: &Sight, places: &[&'static Place]) -> Vec<Stop> {
    let mut starting = vec![Vec::new(); MAX_GRID * MAX_GRID];
    (0..).zip(places).for_each(|(index, place)| starting[cell(place.ship.at)].push(index));
    let mut scans_ending = vec![Vec::new(); MAX_GRID * MAX_GRID];
    for scan in sight.unanswered_scans() {
        scans_ending[scan.squares.squares().last().map_or(0, cell)].push(*scan);
    }

    let squares: Vec<Square> = Board::full(sight.rules.grid).squares().collect();
    let mut stops = Vec::new();
    let (mut ahead, mut scanned_ahead) = (Board::EMPTY, Board::EMPTY);
    for &at in squares.iter().rev() {
        let starting = std::mem::take(&mut starting[cell(at)]);
        let stop =
            Stop { at, starting, ahead, scans_ending: std::mem::take(&mut scans_ending[cell(at)]), scanned_ahead };
        ahead |= sight.hits & Board::from_iter([at]);
        stop.starting.iter().for_each(|&index| ahead |= places[usize::from(index)].squares);
        stop.scans_ending.iter().for_each(|scan| scanned_ahead |= scan.squares);
        if sight.hits.contains(at) || !stop.starting.is_empty() || !stop.scans_ending.is_empty() {
            stops.push(stop);
        }
    }
    stops.reverse();
    stops
}
