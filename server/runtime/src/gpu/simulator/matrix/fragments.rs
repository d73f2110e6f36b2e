//! Which lane holds which element of a matrix, and what the elements are.

use crate::gpu::simulator::grid::WARP;
use half::{bf16, f16};

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    F16,
    Bf16,
    Tf32,
    F32,
    F64,
    S8,
    U8,
    S32,
}

impl Number {
    pub fn named(word: &str) -> Option<Self> {
        use Number::*;
        let at = "f16 bf16 tf32 f32 f64 s8 u8 s32".split(' ').position(|it| it == word)?;
        Some([F16, Bf16, Tf32, F32, F64, S8, U8, S32][at])
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::S8 | Self::U8 => 1,
            Self::F16 | Self::Bf16 => 2,
            Self::Tf32 | Self::F32 | Self::S32 => 4,
            Self::F64 => 8,
        }
    }

    /// # Safety
    /// The address has an element.
    pub unsafe fn read(self, at: usize) -> f64 {
        // SAFETY: the caller's.
        unsafe {
            match self {
                Self::F16 => (at as *const f16).read_unaligned().into(),
                Self::Bf16 => (at as *const bf16).read_unaligned().into(),
                Self::Tf32 => f32::from_bits((at as *const u32).read_unaligned() & !0x1fff).into(),
                Self::F32 => (at as *const f32).read_unaligned().into(),
                Self::F64 => (at as *const f64).read_unaligned(),
                Self::S8 => (*(at as *const i8)).into(),
                Self::U8 => (*(at as *const u8)).into(),
                Self::S32 => (at as *const i32).read_unaligned().into(),
            }
        }
    }

    /// # Safety
    /// The address has room for a sum.
    pub unsafe fn write(self, at: usize, sum: f64, saturates: bool) {
        // SAFETY: the caller's.
        unsafe {
            match self {
                Self::F16 => (at as *mut f16).write_unaligned(f16::from_f64(sum)),
                Self::F64 => (at as *mut f64).write_unaligned(sum),
                Self::S32 if saturates => (at as *mut i32).write_unaligned(sum as i32),
                Self::S32 => (at as *mut i32).write_unaligned(sum as i64 as i32),
                _ => (at as *mut f32).write_unaligned(sum as f32),
            }
        }
    }
}

/// `D = A * B + C`, where D is laid out as C is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    A,
    B,
    C,
}

#[derive(Clone, Copy)]
pub struct Fragment {
    pub number: Number,
    pub rows: usize,
    pub columns: usize,
    /// How many elements each lane has.
    pub length: usize,
    /// The row and the column of each element of each lane, as `mma` has them. `wmma` does not say,
    /// so its lanes simply take the elements in order.
    role: Option<Role>,
}

impl Fragment {
    pub fn new(role: Role, [m, n, k]: [usize; 3], number: Number, is_opaque: bool) -> Self {
        let (rows, columns) = match role {
            Role::A => (m, k),
            Role::B => (k, n),
            Role::C => (m, n),
        };
        // A factor of f16 has eight registers in `wmma`, whatever its shape.
        let is_padded = is_opaque && role != Role::C && number == Number::F16;
        let length = if is_padded { 16 } else { rows * columns / WARP };
        Self { number, rows, columns, length, role: (!is_opaque).then_some(role) }
    }

    pub fn bytes(&self) -> usize {
        self.length * self.number.bytes()
    }

    /// From "Matrix Fragments for mma" in the PTX manual. The lanes are in eight groups of four.
    pub fn place(&self, lane: usize, element: usize) -> [usize; 2] {
        let (group, member, packed) = (lane / 4, lane % 4, (4 / self.number.bytes()).max(1));
        let (register, halves) = (element / packed, (self.rows / 8).max(1));
        let depth = |step: usize| (4 * step + member) * packed + element % packed;
        match self.role {
            Some(Role::A) => [group + 8 * (register % halves), depth(register / halves)],
            Some(Role::B) => [depth(register), group],
            Some(Role::C) => [group + 8 * (element / 2), 2 * member + element % 2],
            None => {
                let at = (lane * self.length + element) % (self.rows * self.columns);
                [at / self.columns, at % self.columns]
            }
        }
    }
}
