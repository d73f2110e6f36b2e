//! The symbols and the numbers by which the simulator and an object that was compiled for it know each other.
//! Those that end in a dot are prefixes.

/// Before a kernel's name: a function that takes a pointer to a pointer to each argument.
pub const KERNEL: &str = "simulated.kernel.";
/// A variable that each block has to itself.
pub const SHARED: &str = "simulated.shared.";
/// Any other variable.
pub const GLOBAL: &str = "simulated.global.";
/// Room for the shared memory that a launch adds.
pub const ADDED_SHARED: &str = "simulated.added";
/// Its size: the most that a block has on any card.
pub const MAX_ADDED_BYTES: usize = 227 << 10;

/// Imported, in place of `llvm.nvvm.`.
pub const NVVM: &str = "simulated.nvvm.";
/// Imported: takes an address, a size, an alignment, a [`Way`] and a [`Site`].
pub const ACCESS: &str = "simulated.access";
/// Imported: whether the thread's last shuffle named a lane in its range.
pub const WAS_IN_RANGE: &str = "simulated.was_in_range";
/// Imported: takes the [`Site`] of the intrinsic that follows.
pub const AT: &str = "simulated.at";
/// Imported: takes the name of a matrix instruction, its operands and room for its results.
pub const MATRIX: &str = "simulated.matrix";

/// An instruction's number in its module, and its place in the source. Places count from 1.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub struct Site(pub u64);

impl Site {
    pub fn new(number: u32, place: u32) -> Self {
        Self(u64::from(number) << 32 | u64::from(place))
    }

    pub fn number(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub fn place(self) -> u32 {
        self.0 as u32
    }
}

/// What kind of access it is: flags, and for a write the size of an element.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Way(pub u64);

impl Way {
    pub const READS: Self = Self(0);
    /// Or volatile.
    pub const ATOMIC: Self = Self(1);
    /// It publishes the thread's earlier writes.
    pub const RELEASES: Self = Self(2);
    /// How a card would go about it is not known.
    pub const UNCOUNTED: Self = Self(4);

    pub fn writes(element: usize) -> Self {
        Self((element.max(1) as u64) << 8)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    /// Zero for a read.
    pub fn element(self) -> usize {
        (self.0 >> 8) as usize
    }
}
