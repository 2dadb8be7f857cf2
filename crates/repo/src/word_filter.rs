//! A Bloom filter of some texts, which tells that a word is in none of them without reading them again.

/// The filter's size while it is filled. It is then halved for as long as it stays sparse.
const FIRST_BITS: usize = 1 << 18;

/// One bit for the hash of every four bytes in a row that may be part of a name.
#[derive(Debug)]
pub(crate) struct WordFilter(Vec<u64>);

impl WordFilter {
    pub(crate) fn new() -> Self {
        Self(vec![0; FIRST_BITS / 64])
    }

    pub(crate) fn add(&mut self, text: &[u8]) {
        for hash in hashes(text) {
            let (at, bit) = self.place(hash);
            self.0[at] |= bit;
        }
    }

    pub(crate) fn shrunk(mut self) -> Self {
        let set: usize = self.0.iter().map(|bits| bits.count_ones() as usize).sum();
        while self.0.len() > 1 && set * 8 < self.0.len() * 64 {
            let upper = self.0.split_off(self.0.len() / 2);
            self.0.iter_mut().zip(upper).for_each(|(lower, upper)| *lower |= upper);
        }
        // Shrinking it in place would leave a gap in the heap that is just too small for the next filter.
        Self(self.0.to_vec())
    }

    /// True for every word that is in a text, and for a few others.
    pub(crate) fn may_have(&self, word: &[u8]) -> bool {
        hashes(word).map(|hash| self.place(hash)).all(|(at, bit)| self.0[at] & bit != 0)
    }

    fn place(&self, hash: usize) -> (usize, u64) {
        ((hash / 64) & (self.0.len() - 1), 1 << (hash % 64))
    }
}

fn hashes(text: &[u8]) -> impl Iterator<Item = usize> {
    let names = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    names.flat_map(|name| name.windows(4)).map(|four| {
        let four = u32::from_le_bytes([four[0], four[1], four[2], four[3]]);
        (u64::from(four).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize
    })
}
