//! Numbers packed seven bits to a byte, which halves the memory of the index.
//!
//! The bytes never leave the process, so unlike those of stored files they are read without checks for damage.

const MORE: u8 = 0x80;

#[inline]
pub(crate) fn push(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= u32::from(MORE) {
        bytes.push(number as u8 | MORE);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Reads the numbers that [`push`] wrote.
#[derive(Clone)]
pub(crate) struct Numbers<'a>(pub &'a [u8]);

impl Iterator for Numbers<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let mut number = 0;
        let mut shift = 0;
        loop {
            let (&byte, rest) = self.0.split_first()?;
            self.0 = rest;
            number |= u32::from(byte & !MORE).wrapping_shl(shift);
            if byte < MORE {
                return Some(number);
            }
            shift += 7;
        }
    }
}
