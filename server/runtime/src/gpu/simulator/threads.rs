//! Runs a launch: one block after another, and in a block one thread after another.
//!
//! A thread is a coroutine. It runs until it ends, or must wait for its block or its warp.

use super::{
    current::{Barrier, CURRENT, Pause},
    grid::WARP,
    memory::BLANK,
    names::Site,
};
use corosensei::{
    Coroutine, CoroutineResult, Yielder,
    stack::{DefaultStack, Stack},
};
use itertools::Itertools;
use std::{ffi::c_void, ops::Range};

const STACK_BYTES: usize = 256 << 10;

pub type Entry = unsafe extern "C" fn(*mut *mut c_void);

struct Thread {
    number: usize,
    code: Coroutine<(), Pause, (), DefaultStack>,
    stack: Range<usize>,
    site: Site,
}

#[derive(Default)]
pub struct Scheduler {
    stacks: Vec<DefaultStack>,
    /// By their numbers; `None` for a thread that has ended.
    waiting: Vec<Option<(Thread, Pause)>>,
}

impl Thread {
    fn abandon(mut self) -> DefaultStack {
        // SAFETY: a kernel's frames have nothing to drop, and `pause` has given away what it had.
        unsafe { self.code.force_reset() };
        self.code.into_stack()
    }

    fn blame(&self, fault: String) -> Result<(), String> {
        CURRENT.with_borrow_mut(|it| (it.place[1], it.site) = (self.number as u64, self.site));
        Err(fault)
    }
}

impl Scheduler {
    /// Runs the launch that is current. An error is of the current thread.
    pub fn run(&mut self, entry: Entry, parameters: *mut *mut c_void) -> Result<(), String> {
        let (blocks, threads, shared) = CURRENT.with_borrow_mut(|it| {
            let [blocks, threads] = [it.grid, it.block].map(|it| it.iter().product::<u64>());
            it.clock.begin_launch(threads as usize);
            (blocks, threads as usize, it.memory.shared())
        });
        self.waiting.resize_with(threads, || None);
        let ran = (0..blocks).try_for_each(|number| {
            CURRENT.with_borrow_mut(|current| {
                current.place[0] = number;
                current.clock.begin_block();
                current.transfers.clear();
            });
            for &(start, bytes) in &shared {
                // SAFETY: each is a variable of a loaded object, or the simulator's own.
                unsafe { (start as *mut u8).write_bytes(BLANK, bytes) };
            }
            self.run_block(entry, parameters)
        });
        self.waiting.drain(..).flatten().for_each(|(thread, _)| _ = thread.abandon());
        ran
    }

    fn run_block(&mut self, entry: Entry, parameters: *mut *mut c_void) -> Result<(), String> {
        for number in 0..self.waiting.len() {
            let stack = self.stacks.pop().map_or_else(|| DefaultStack::new(STACK_BYTES), Ok);
            let stack = stack.map_err(|_| "has no room for its stack within the memory limit")?;
            let range = stack.limit().get()..stack.base().get();
            let code = Coroutine::with_stack(stack, move |yielder: &Yielder<(), Pause>, ()| {
                CURRENT.with_borrow_mut(|current| current.yielder = &raw const *yielder as usize);
                // SAFETY: the host's code made the arguments for this kernel.
                unsafe { entry(parameters) }
            });
            self.resume(Thread { number, code, stack: range, site: Site::default() })?;
        }
        while self.waiting.iter().any(Option::is_some) {
            // A thread that spins may be waiting for any of the others.
            let ready = self.those(|pause| matches!(pause, Pause::Turn));
            self.release(&ready)?;
            if !(self.exchange()? | self.pass_barrier()?) && ready.is_empty() {
                return self.explain_standstill();
            }
        }
        Ok(())
    }

    fn those(&self, is_chosen: impl Fn(&Pause) -> bool) -> Vec<usize> {
        let all = self.waiting.iter().flatten();
        all.filter(|(_, pause)| is_chosen(pause)).map(|(thread, _)| thread.number).collect()
    }

    fn resume(&mut self, mut thread: Thread) -> Result<(), String> {
        let number = thread.number;
        CURRENT.with_borrow_mut(|it| {
            (it.place[1], it.stack, it.site) = (number as u64, thread.stack.clone(), thread.site);
            it.meter.switch_to(number);
        });
        let result = thread.code.resume(());
        let judged;
        (judged, thread.site) = CURRENT.with_borrow_mut(|it| (it.judge_suspect(), it.site));
        match result {
            CoroutineResult::Return(()) => self.stacks.push(thread.code.into_stack()),
            CoroutineResult::Yield(Pause::Exit) => self.stacks.push(thread.abandon()),
            CoroutineResult::Yield(Pause::Fault(fault)) => {
                thread.abandon();
                return judged.and(Err(fault));
            }
            CoroutineResult::Yield(pause) => self.waiting[number] = Some((thread, pause)),
        }
        judged
    }

    fn release(&mut self, numbers: &[usize]) -> Result<(), String> {
        for &number in numbers {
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
            while let Some((offers, orders_memory)) = self.offers(number) {
                let lanes = offers.iter().positions(Option::is_some);
                let threads = lanes.map(|lane| number - number % WARP + lane).collect_vec();
                CURRENT.with_borrow_mut(|current| {
                    current.offers = offers;
                    if orders_memory {
                        current.clock.meet(&threads);
                    }
                });
                self.release(&threads)?;
                any = true;
            }
        }
        Ok(any)
    }

    /// If a thread is in an exchange, and each other lane of its mask is too or has ended.
    fn offers(&self, number: usize) -> Option<([Option<u64>; WARP], bool)> {
        let &(_, Pause::Exchange { mask: wanted, orders_memory, .. }) =
            self.waiting[number].as_ref()?
        else {
            return None;
        };
        let (mut offers, own) = ([None; WARP], number % WARP);
        for (lane, thread) in self.waiting[number - own..].iter().take(WARP).enumerate() {
            match thread {
                _ if wanted >> lane & 1 == 0 && lane != own => {}
                Some((_, Pause::Exchange { mask, value, .. })) if *mask == wanted => {
                    offers[lane] = Some(*value);
                }
                Some(_) => return None,
                None => {}
            }
        }
        Some((offers, orders_memory))
    }

    /// The barrier that a thread waits at, and the instruction if that matters.
    fn barrier_of(&self, number: usize) -> Option<(Barrier, Option<Site>)> {
        let (thread, Pause::Barrier(barrier)) = self.waiting[number].as_ref()? else { return None };
        Some((*barrier, (barrier.is_aligned && barrier.count.is_none()).then_some(thread.site)))
    }

    /// Opens a barrier that has all its threads, and says whether there was one.
    fn pass_barrier(&mut self) -> Result<bool, String> {
        let all = 0..self.waiting.len();
        let awaited = all.clone().filter_map(|it| self.barrier_of(it)).dedup().collect_vec();
        for barrier in awaited {
            let mut threads = all.clone().filter(|&it| self.barrier_of(it) == Some(barrier));
            let count = barrier.0.count.map_or(all.len(), |it| (it as usize).max(1));
            let threads = threads.by_ref().take(count).collect_vec();
            if threads.len() == count {
                CURRENT.with_borrow_mut(|current| current.clock.pass_barrier());
                return self.release(&threads).map(|()| true);
            }
        }
        Ok(false)
    }

    fn explain_standstill(&self) -> Result<(), String> {
        let in_exchanges = self.those(|pause| !matches!(pause, Pause::Barrier(_)));
        let mut waiting = self.waiting.iter().flatten().map(|(thread, _)| thread);
        if let Some(stuck) = waiting.clone().find(|it| in_exchanges.contains(&it.number)) {
            let fault = "waits for ever: lanes of its warp that it needs wait elsewhere";
            return stuck.blame(fault.into());
        }
        let Some(stuck) = waiting.next() else { return Ok(()) };
        let is_absent = |&it: &usize| self.barrier_of(it) != self.barrier_of(stuck.number);
        let absent = (0..self.waiting.len()).filter(is_absent).collect_vec();
        let cause = absent.first().map(|&first| {
            CURRENT.with_borrow(|current| {
                let name = current.name([current.place[0], first as u64]);
                let fate = self.waiting[first].as_ref().map_or("has ended".into(), |(it, _)| {
                    format!("waits at another{}", current.on_line(it.site.place()))
                });
                format!(": {name} {fate}. {} of {} are missing", absent.len(), self.waiting.len())
            })
        });
        let cause = cause.unwrap_or_default();
        stuck.blame(format!("waits at a barrier that not all threads reach{cause}"))
    }
}
