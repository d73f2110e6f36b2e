//! Runs a launch: one block after another, and in a block one thread after another.
//!
//! A thread is a coroutine. It runs until it ends, or must wait for its block or its warp.

use super::memory::{BLANK, Memory};
use crate::gpu::fault;
use corosensei::{
    Coroutine, CoroutineResult, Yielder,
    stack::{DefaultStack, Stack},
};
use lowerdeck_api::{Diagnostic, Launch};
use std::{cell::RefCell, ffi::c_void, mem::take, ops::Range};

pub const WARP: usize = 32;
const STACK_BYTES: usize = 256 << 10;

pub type Entry = unsafe extern "C" fn(*mut *mut c_void);

/// Why a thread gives way.
pub enum Pause {
    Barrier,
    /// It offers a value to the lanes of a mask, and waits for theirs.
    Exchange {
        mask: u32,
        value: u32,
    },
    Exit,
    /// What it did, to follow "thread 3 of block 0".
    Fault(String),
}

/// What the running thread can see.
#[derive(Default)]
pub struct Current {
    pub memory: Memory,
    pub grid: [u64; 3],
    pub block: [u64; 3],
    /// Its block's number and its own, in which x varies fastest.
    pub place: [u64; 2],
    pub is_watched: bool,
    pub stack: Range<usize>,
    /// What each lane offered in the exchange that has just ended.
    pub offers: [Option<u32>; WARP],
    pub was_in_range: bool,
    yielder: usize,
}

thread_local!(pub static CURRENT: RefCell<Current> = RefCell::default());

pub fn coordinates(number: u64, [x, y, _]: [u64; 3]) -> [u64; 3] {
    [number % x, number / x % y, number / (x * y)]
}

/// Gives way to the other threads. After `Exit` or `Fault`, it does not return.
pub fn pause(why: Pause) {
    let yielder = CURRENT.with_borrow(|current| current.yielder);
    // SAFETY: the running thread put its yielder there, which lives as long as the thread does.
    unsafe { &*(yielder as *const Yielder<(), Pause>) }.suspend(why);
    CURRENT.with_borrow_mut(|current| current.yielder = yielder);
}

struct Thread {
    number: usize,
    code: Coroutine<(), Pause, (), DefaultStack>,
    stack: Range<usize>,
}

#[derive(Default)]
pub struct Scheduler {
    spare_stacks: Vec<DefaultStack>,
}

struct Block<'a> {
    stacks: &'a mut Vec<DefaultStack>,
    /// By their numbers; `None` for a thread that has ended.
    waiting: Vec<Option<(Thread, Pause)>>,
}

impl Scheduler {
    pub fn run(
        &mut self,
        entry: Entry,
        parameters: *mut *mut c_void,
        launch: &Launch,
        memory: &mut Memory,
        is_watched: bool,
    ) -> Result<(), Diagnostic> {
        let (grid, block, shared) = (launch.grid, launch.block, memory.shared());
        CURRENT.set(Current {
            memory: take(memory),
            grid,
            block,
            is_watched,
            ..Current::default()
        });
        let mut threads = Block { stacks: &mut self.spare_stacks, waiting: Vec::new() };
        threads.waiting.resize_with(block.iter().product::<u64>() as usize, || None);
        let ran = (0..grid.iter().product()).try_for_each(|number| {
            CURRENT.with_borrow_mut(|current| current.place[0] = number);
            for &(start, bytes) in &shared {
                // SAFETY: each is a variable of a loaded object, or the simulator's own.
                unsafe { (start as *mut u8).write_bytes(BLANK, bytes) };
            }
            threads.run(entry, parameters)
        });
        threads.waiting.drain(..).flatten().for_each(|(thread, _)| _ = thread.abandon());
        let Current { memory: left, place, .. } = CURRENT.take();
        *memory = left;
        let name = |number, sizes: [u64; 3]| match coordinates(number, sizes) {
            [x, ..] if sizes[1..] == [1, 1] => x.to_string(),
            [x, y, z] => format!("({x}, {y}, {z})"),
        };
        ran.map_err(|what| {
            let (thread, block) = (name(place[1], block), name(place[0], grid));
            fault(format!("In `{}`, thread {thread} of block {block} {what}.", launch.kernel))
        })
    }
}

impl Thread {
    fn abandon(mut self) -> DefaultStack {
        // SAFETY: a kernel's frames have nothing to drop, and `pause` has given away what it had.
        unsafe { self.code.force_reset() };
        self.code.into_stack()
    }
}

impl Block<'_> {
    fn run(&mut self, entry: Entry, parameters: *mut *mut c_void) -> Result<(), String> {
        for number in 0..self.waiting.len() {
            let stack = self.stacks.pop().map_or_else(|| DefaultStack::new(STACK_BYTES), Ok);
            let stack = stack.map_err(|_| "has no room for its stack within the memory limit")?;
            let range = stack.limit().get()..stack.base().get();
            let code = Coroutine::with_stack(stack, move |yielder: &Yielder<(), Pause>, ()| {
                CURRENT.with_borrow_mut(|current| current.yielder = &raw const *yielder as usize);
                // SAFETY: the host's code made the arguments for this kernel.
                unsafe { entry(parameters) }
            });
            self.resume(Thread { number, code, stack: range })?;
        }
        while self.waiting.iter().any(Option::is_some) {
            if !self.exchange()? {
                self.pass_barrier()?;
            }
        }
        Ok(())
    }

    fn resume(&mut self, mut thread: Thread) -> Result<(), String> {
        let number = thread.number;
        CURRENT
            .with_borrow_mut(|it| (it.place[1], it.stack) = (number as u64, thread.stack.clone()));
        match thread.code.resume(()) {
            CoroutineResult::Return(()) => self.stacks.push(thread.code.into_stack()),
            CoroutineResult::Yield(Pause::Exit) => self.stacks.push(thread.abandon()),
            CoroutineResult::Yield(Pause::Fault(fault)) => {
                thread.abandon();
                return Err(fault);
            }
            CoroutineResult::Yield(pause) => self.waiting[number] = Some((thread, pause)),
        }
        Ok(())
    }

    fn release(&mut self, numbers: impl Iterator<Item = usize>) -> Result<(), String> {
        for number in numbers {
            if let Some((thread, _)) = self.waiting[number].take() {
                self.resume(thread)?;
            }
        }
        Ok(())
    }

    /// Ends each exchange that has all its lanes, and says whether there was one.
    fn exchange(&mut self) -> Result<bool, String> {
        let mut any = false;
        for number in 0..self.waiting.len() {
            let first = number - number % WARP;
            if let Some(offers) = self.offers(number) {
                CURRENT.with_borrow_mut(|current| current.offers = offers);
                let lanes = (0..WARP).filter(|&lane| offers[lane].is_some());
                self.release(lanes.map(|lane| first + lane))?;
                any = true;
            }
        }
        Ok(any)
    }

    /// If a thread is in an exchange, and each other lane of its mask is too or has ended.
    fn offers(&self, number: usize) -> Option<[Option<u32>; WARP]> {
        let &(_, Pause::Exchange { mask: wanted, .. }) = self.waiting[number].as_ref()? else {
            return None;
        };
        let (mut offers, own) = ([None; WARP], number % WARP);
        for (lane, thread) in self.waiting[number - own..].iter().take(WARP).enumerate() {
            match thread {
                _ if wanted >> lane & 1 == 0 && lane != own => {}
                Some((_, Pause::Exchange { mask, value })) if *mask == wanted => {
                    offers[lane] = Some(*value);
                }
                Some(_) => return None,
                None => {}
            }
        }
        Some(offers)
    }

    /// As on a card, a barrier does not wait for threads that have ended.
    fn pass_barrier(&mut self) -> Result<(), String> {
        let mut waiting = self.waiting.iter().flatten();
        if let Some((stuck, _)) = waiting.find(|(_, pause)| !matches!(pause, Pause::Barrier)) {
            CURRENT.with_borrow_mut(|current| current.place[1] = stuck.number as u64);
            return Err("waits for ever: lanes of its warp that it needs wait elsewhere".into());
        }
        self.release(0..self.waiting.len())
    }
}
