//! Sets of places of one length, a bit each.

use std::ops::Sub;

/// A ship has at most 264 places.
const WORDS: usize = 5;

/// It holds [`Place::index`](crate::places::Place::index)es.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlaceSet([u64; WORDS]);

impl PlaceSet {
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (first, mut word) in (0..).step_by(64).zip(self.0) {
            while word != 0 {
                visit(first + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The member that has `rank` smaller ones.
    pub fn nth(self, mut rank: u32) -> Option<usize> {
        for (first, word) in (0..).step_by(64).zip(self.0) {
            let members = word.count_ones();
            if rank < members {
                let rest = (0..rank).fold(word, |word, _| word & (word - 1));
                return Some(first + rest.trailing_zeros() as usize);
            }
            rank -= members;
        }
        None
    }
}

impl Sub for PlaceSet {
    type Output = PlaceSet;

    fn sub(self, other: PlaceSet) -> PlaceSet {
        PlaceSet(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl FromIterator<usize> for PlaceSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> PlaceSet {
        let mut set = PlaceSet::default();
        indices.into_iter().for_each(|index| set.insert(index));
        set
    }
}
