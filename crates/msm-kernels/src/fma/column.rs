//! One column of a product: a sum of limb products, split into a multiple of the base and a low part.

use crate::program::{Builder, Limb, Opcode, Opcode::*, Value};
use crate::radix::Radix;

/// Doubles hold every integer up to this.
pub const EXACT_INTEGERS: u128 = 1 << 53;

pub fn integer(code: &mut Builder, value: i64) -> Limb {
    Limb { value: code.float(value as f64), bound: value.unsigned_abs().into() }
}

pub fn exact(code: &mut Builder, value: Value, bound: u128) -> Limb {
    code.require(bound <= EXACT_INTEGERS, "a sum can be rounded");
    Limb { value, bound }
}

/// The sum or difference of two integers.
pub fn combine(code: &mut Builder, opcode: Opcode, a: Limb, b: Limb) -> Limb {
    let value = code.push(opcode, [a.value, b.value]);
    exact(code, value, a.bound + b.bound)
}

/// The sum or difference of two multiples of the base.
pub fn combine_multiples(code: &mut Builder, radix: &Radix, opcode: Opcode, a: Limb, b: Limb) -> Limb {
    let bound = a.bound + b.bound;
    code.require(bound >> radix.limb_bits < EXACT_INTEGERS, "a carry can be rounded");
    Limb { value: code.push(opcode, [a.value, b.value]), bound }
}

/// The integer nearest to a small term. `add_to` adds the term to a value.
pub fn rounded(code: &mut Builder, add_to: impl Fn(&mut Builder, Value) -> Value) -> Value {
    let integer_grid = code.float(1.5 * 2f64.powi(52));
    let shifted = add_to(code, integer_grid);
    code.push(F64Sub, [shifted, integer_grid])
}

/// The start of a *chain* of high parts: C or -C. A chain's bound is its distance from there.
pub fn origin(code: &mut Builder, radix: &Radix, sign: f64) -> Limb {
    Limb { value: code.float(sign * 1.5 * 2f64.powi(52) * radix.base()), bound: 0 }
}

/// Whether a chain keeps its exponent if it is `distance` from its origin, before rounding.
pub fn chain_holds(radix: &Radix, distance: u128) -> bool {
    distance + radix.half_base() < 1 << (51 + radix.limb_bits)
}

/// Adds the high part of a term to `chain`, and gives the low part. `add_to` adds the term to a value.
fn absorb(
    code: &mut Builder,
    radix: &Radix,
    chain: &mut Limb,
    bound: u128,
    add_to: impl Fn(&mut Builder, Value) -> Value,
) -> Limb {
    code.require(chain_holds(radix, chain.bound + bound), "a column can leave its binade");
    let next = add_to(code, chain.value);
    let step = code.push(F64Sub, [chain.value, next]);
    *chain = Limb { value: next, bound: chain.bound + bound + radix.half_base() };
    Limb { value: add_to(code, step), bound: radix.half_base() }
}

/// The same for a product, which `opcode` adds or subtracts.
pub fn absorb_product(
    code: &mut Builder,
    radix: &Radix,
    chain: &mut Limb,
    opcode: Opcode,
    (x, y): (Limb, Limb),
) -> Limb {
    absorb(code, radix, chain, x.bound * y.bound, |code, sum| code.push(opcode, [x.value, y.value, sum]))
}

/// Minus a sum of products, in one chain. Columns share it: see [`Column::with_terms_between`].
#[derive(Clone, Copy)]
pub struct NegatedSum {
    chain: Limb,
    low: Option<Limb>,
}

impl NegatedSum {
    pub fn new(code: &mut Builder, radix: &Radix) -> Self {
        Self { chain: origin(code, radix, 1.0), low: None }
    }

    pub fn add_product(&mut self, code: &mut Builder, radix: &Radix, factors: (Limb, Limb)) {
        let low = absorb_product(code, radix, &mut self.chain, F64NegatedMulAdd, factors);
        self.low = Some(self.low.map_or(low, |sum| combine(code, F64Add, sum, low)));
        code.end_step();
    }
}

pub struct Column {
    /// The last takes new terms. Their origins alternate, so that two lose them in one addition.
    chains: Vec<Limb>,
    /// Subtracted from the first chain. The alternation then starts with the second.
    counterweight: Option<Limb>,
    low: Option<Limb>,
    /// Subtracted from the low part as soon as there is one, which saves negating it.
    owed: Option<Limb>,
}

impl Column {
    /// A column that starts with the terms that one sum gained from `earlier` to `later`. Its first chain
    /// goes on from the earlier's, and in the end the later's is subtracted in place of the origin. So those
    /// high parts cost nothing.
    pub fn with_terms_between(code: &mut Builder, earlier: NegatedSum, later: NegatedSum) -> Self {
        let low = earlier.low.zip(later.low).map(|(earlier, later)| Limb {
            value: code.push(F64Sub, [earlier.value, later.value]),
            // The later is the earlier plus more terms, and only those are left.
            bound: later.bound - earlier.bound,
        });
        let counterweight = later.low.map(|_| later.chain);
        Self { chains: vec![earlier.chain], counterweight, low, owed: later.low.filter(|_| low.is_none()) }
    }

    fn chain_with_room(&mut self, code: &mut Builder, radix: &Radix, term: u128) -> &mut Limb {
        if !chain_holds(radix, self.chains[self.chains.len() - 1].bound + term) {
            let alternating = self.chains.len() - usize::from(self.counterweight.is_some());
            self.chains.push(origin(code, radix, if alternating.is_multiple_of(2) { 1.0 } else { -1.0 }));
        }
        self.chains.last_mut().expect("a column has a chain")
    }

    pub fn add_product(&mut self, code: &mut Builder, radix: &Radix, (x, y): (Limb, Limb)) {
        self.add_large(code, radix, x.bound * y.bound, |code, sum| {
            code.push(F64MulAdd, [x.value, y.value, sum])
        });
    }

    fn add_large(
        &mut self,
        code: &mut Builder,
        radix: &Radix,
        bound: u128,
        add_to: impl Fn(&mut Builder, Value) -> Value,
    ) {
        self.make_room(code, radix, radix.half_base());
        let chain = self.chain_with_room(code, radix, bound);
        let low = absorb(code, radix, chain, bound, add_to);
        self.low = Some(match (self.low, self.owed.take()) {
            (Some(sum), _) => combine(code, F64Add, sum, low),
            (None, Some(owed)) => combine(code, F64Sub, low, owed),
            (None, None) => low,
        });
        code.end_step();
    }

    /// Adds a term of at most `bound` to the low part, if that can hold it. `add_to` adds it to a value.
    pub fn add_small(
        &mut self,
        code: &mut Builder,
        radix: &Radix,
        bound: u128,
        add_to: impl Fn(&mut Builder, Value) -> Value,
    ) {
        if bound + radix.half_base() > EXACT_INTEGERS {
            return self.add_large(code, radix, bound, add_to);
        }
        self.make_room(code, radix, bound);
        let low = self.low(code);
        let value = add_to(code, low.value);
        self.low = Some(exact(code, value, low.bound + bound));
        code.end_step();
    }

    fn make_room(&mut self, code: &mut Builder, radix: &Radix, term: u128) {
        if self.low.is_some_and(|low| low.bound + term > EXACT_INTEGERS) {
            self.balance(code, radix);
        }
    }

    /// Leaves at most half the base in the low part.
    pub fn balance(&mut self, code: &mut Builder, radix: &Radix) {
        let low = self.low(code);
        let chain = self.chain_with_room(code, radix, low.bound);
        self.low =
            Some(absorb(code, radix, chain, low.bound, |code, sum| code.push(F64Add, [low.value, sum])));
        code.end_step();
    }

    pub fn low(&mut self, code: &mut Builder) -> Limb {
        if let Some(owed) = self.owed.take() {
            let zero = integer(code, 0);
            self.low = Some(combine(code, F64Sub, zero, owed));
        }
        self.low.expect("a column has a term")
    }

    /// The rest of the sum: a multiple of the base.
    pub fn high(&self, code: &mut Builder, radix: &Radix) -> Limb {
        let (mut chains, mut parts) = (&self.chains[..], Vec::new());
        if let Some(counterweight) = self.counterweight {
            parts.push(combine_multiples(code, radix, F64Sub, chains[0], counterweight));
            chains = &chains[1..];
        }
        for pair in chains.chunks(2) {
            let opposite = pair.get(1).copied().unwrap_or_else(|| origin(code, radix, -1.0));
            parts.push(combine_multiples(code, radix, F64Add, pair[0], opposite));
        }
        let high = parts.into_iter().reduce(|a, b| combine_multiples(code, radix, F64Add, a, b));
        code.end_step();
        high.expect("a column has a chain")
    }
}
