//! The numbers and lists of WebAssembly's binary format.

/// Nothing is ever freed.
pub type Bytes = &'static [u8];

/// What is left to read.
#[derive(Clone, Copy)]
pub struct Reader(pub Bytes);

impl Reader {
    #[inline(always)]
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// The low 32 bits of a LEB128 number, and how many bits it was written with.
    #[inline(always)]
    fn digits(&mut self) -> Option<(u32, u32)> {
        let (mut value, mut bits) = (0, 0u32);
        loop {
            let byte = self.byte()?;
            value |= u32::from(byte & 127).unbounded_shl(bits);
            bits = bits.saturating_add(7);
            if byte < 128 {
                return Some((value, bits));
            }
        }
    }

    #[inline(always)]
    pub fn number(&mut self) -> Option<u32> {
        Some(self.digits()?.0)
    }

    /// An address is written with a sign, so that of 2 GiB or more is negative.
    pub fn address(&mut self) -> Option<u32> {
        let (value, bits) = self.digits()?;
        let unwritten = 32u32.saturating_sub(bits);
        Some(((value << unwritten) as i32 >> unwritten) as u32)
    }

    /// Bytes that follow their length.
    pub fn sized(&mut self) -> Option<Bytes> {
        let length = self.number()? as usize;
        self.0.split_off(..length)
    }

    /// Items that follow their count.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.number()? {
            items.push(read(self)?);
        }
        Some(items)
    }
}

pub trait Writer {
    fn bytes(&mut self, bytes: &[u8]);
    fn number(&mut self, value: u32);
    /// Writes bytes after their length.
    fn sized(&mut self, bytes: &[u8]);
    /// The same for what `write` adds, with no copy. The length is padded to five bytes.
    fn sized_with(&mut self, write: &mut dyn FnMut(&mut Self) -> Option<()>) -> Option<()>;
    fn instruction(&mut self, opcode: u8, immediate: u32);
}

impl Writer for Vec<u8> {
    #[inline(never)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    #[inline(never)]
    fn number(&mut self, mut value: u32) {
        while value >= 128 {
            self.push(value as u8 | 128);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn sized(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        self.bytes(bytes);
    }

    fn sized_with(&mut self, write: &mut dyn FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let start = self.len();
        self.bytes(&[128, 128, 128, 128, 0]);
        write(self)?;
        let length = self.len() - start - 5;
        for (i, byte) in self[start..start + 5].iter_mut().enumerate() {
            *byte |= (length >> (7 * i)) as u8 & 127;
        }
        Some(())
    }

    fn instruction(&mut self, opcode: u8, immediate: u32) {
        self.bytes(&[opcode]);
        self.number(immediate);
    }
}
