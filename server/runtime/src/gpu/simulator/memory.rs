//! The memory that simulated kernels may touch, and who wrote what.

use super::races::History;
use crate::buffer::Buffer;
use itertools::Itertools;
use lowerdeck_api::Writes;
use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// What memory holds before anything is put there: a NaN or a -1, which shows in a result.
pub const BLANK: u8 = 0xff;

/// An access this far past a region is taken to have been meant for it.
const NEAR: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Buffer,
    Shared,
    Variable,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Buffer => "a buffer",
            Self::Shared => "shared memory",
            Self::Variable => "a variable",
        }
    }
}

/// The writers of a buffer in the launch that is being watched.
struct Written {
    /// Among the buffers, by their first writes.
    order: usize,
    element: usize,
    writers: Vec<Option<[u64; 2]>>,
}

pub struct Region {
    bytes: usize,
    pub kind: Kind,
    pub history: History,
    /// Absent if the memory is another's.
    owned: Option<Buffer>,
    written: Option<Written>,
}

impl Region {
    pub fn note_writer(&mut self, [offset, bytes]: [usize; 2], element: usize, writer: [u64; 2]) {
        static ORDER: AtomicUsize = AtomicUsize::new(0);
        if self.kind == Kind::Buffer {
            let Written { element, writers, .. } = self.written.get_or_insert_with(|| {
                let writers = vec![None; (self.bytes / element).min(Writes::MAX_ELEMENTS)];
                Written { order: ORDER.fetch_add(1, Relaxed), element, writers }
            });
            let (first, last) = (offset / *element, (offset + bytes - 1) / *element);
            writers.iter_mut().take(last + 1).skip(first).for_each(|it| *it = Some(writer));
        }
    }
}

#[derive(Default)]
pub struct Memory {
    regions: BTreeMap<usize, Region>,
}

impl Memory {
    pub fn allocate(&mut self, bytes: usize, kind: Kind) -> Option<usize> {
        let mut buffer = Buffer::new(bytes)?;
        buffer.fill(BLANK);
        let address = buffer.address();
        self.add(address, bytes, kind, Some(buffer));
        Some(address)
    }

    pub fn admit(&mut self, address: usize, bytes: usize, kind: Kind) {
        self.add(address, bytes, kind, None);
    }

    fn add(&mut self, address: usize, bytes: usize, kind: Kind, owned: Option<Buffer>) {
        let history = History::new(bytes, kind == Kind::Shared);
        self.regions.insert(address, Region { bytes, kind, history, owned, written: None });
    }

    pub fn release(&mut self, address: usize) -> bool {
        self.regions.remove(&address).is_some()
    }

    /// The start and the size of each region of shared memory.
    pub fn shared(&self) -> Vec<(usize, usize)> {
        let shared = self.regions.iter().filter(|(_, region)| region.kind == Kind::Shared);
        shared.map(|(&start, region)| (start, region.bytes)).collect()
    }

    /// Whether a side of a copy, which may be the host's, begins in a buffer and leaves it.
    pub fn overruns(&self, address: usize, bytes: usize) -> bool {
        self.regions.range(..=address).next_back().is_some_and(|(start, region)| {
            let room = region.bytes.saturating_sub(address - start);
            region.owned.is_some() && (1..bytes).contains(&room)
        })
    }

    /// The region that has these bytes, and their offset. Else it says where they are.
    #[inline]
    pub fn find(&mut self, address: usize, bytes: usize) -> Result<(&mut Region, usize), String> {
        let nearest = self.regions.range_mut(..=address).next_back();
        let Some((&start, region)) =
            nearest.filter(|(start, it)| address - **start < it.bytes + NEAR)
        else {
            return Err("outside the device's memory. A kernel reaches the host's memory only \
                        after `gpu.host_register`"
                .into());
        };
        match address - start {
            offset if bytes <= region.bytes.saturating_sub(offset) => Ok((region, offset)),
            offset => {
                Err(format!("at byte {offset} of {} of {} bytes", region.kind.name(), region.bytes))
            }
        }
    }

    pub fn take_writes(&mut self) -> Vec<Writes> {
        let all = self.regions.values_mut().filter_map(|it| Some((it.bytes, it.written.take()?)));
        let writes = |(bytes, Written { element, writers, .. }): (usize, Written)| Writes {
            shape: vec![(bytes / element) as u64],
            writers,
        };
        all.sorted_by_key(|it| it.1.order).map(writes).collect()
    }
}
