//! The polynomial commitments of EIP-4844 and EIP-7594, as a wasm module of their own. Only `js/kzg` calls it.
//!
//! Functions have the names that they have in the consensus specifications. Polynomials are always held as
//! coefficients, so a point of the domain needs no formula of its own.

mod basis;
mod blobs;
mod cells;
mod ceremony;
mod exports;
mod field;
mod points;
mod polynomial;
mod refusal;
mod runtime;
mod setup;

const FIELD_ELEMENTS_PER_BLOB: usize = 4096;
const FIELD_ELEMENTS_PER_EXT_BLOB: usize = 2 * FIELD_ELEMENTS_PER_BLOB;
const FIELD_ELEMENTS_PER_CELL: usize = 64;
const CELLS_PER_BLOB: usize = FIELD_ELEMENTS_PER_BLOB / FIELD_ELEMENTS_PER_CELL;
const CELLS_PER_EXT_BLOB: usize = 2 * CELLS_PER_BLOB;

type Bytes32 = [u8; 32];
type Bytes48 = [u8; 48];
type Bytes96 = [u8; 96];
type Blob = [u8; 32 * FIELD_ELEMENTS_PER_BLOB];
type Cell = [u8; 32 * FIELD_ELEMENTS_PER_CELL];
