//! The parallel loop. A kernel of a million elements takes about as long as waking a thread, so the
//! helpers spin for a moment after each loop, and the caller works too and never waits for a helper
//! that has not begun. General pools, which sleep at once, lose most of the gain.

use crate::{cores, lowerdeck_report_error, lowerdeck_take_error};
use std::{
    ffi::{c_char, c_void},
    hint::spin_loop,
    ptr,
    sync::{
        Mutex,
        atomic::{
            AtomicPtr, AtomicUsize,
            Ordering::{Relaxed, SeqCst},
        },
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

type Task = unsafe extern "C" fn(context: *mut c_void, turn: usize);

const SPIN: Duration = Duration::from_micros(300);

/// Zero stands for all the cores.
static WANTED: AtomicUsize = AtomicUsize::new(0);
/// Held for the length of a loop. A loop that finds it taken runs on its caller alone.
static HELPERS: Mutex<Vec<Thread>> = Mutex::new(Vec::new());
static CURRENT: AtomicPtr<Loop> = AtomicPtr::new(ptr::null_mut());
/// Counts the loops so far.
static ROUND: AtomicUsize = AtomicUsize::new(0);
/// How many helpers may be looking at `CURRENT`.
static INSIDE: AtomicUsize = AtomicUsize::new(0);
/// The core of the latest loop's caller.
static CALLER_CORE: AtomicUsize = AtomicUsize::new(0);

struct Loop {
    task: Task,
    context: *mut c_void,
    /// Each thread starts on a share of its own, so that repeated calls find their data in its
    /// cache, and then helps with the others'.
    shares: Vec<Share>,
    error: AtomicPtr<c_char>,
}

#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

impl Loop {
    fn work(&self, thread: usize) {
        let (before, own) = self.shares.split_at(thread);
        for share in own.iter().chain(before) {
            let turns = std::iter::repeat_with(|| share.next.fetch_add(1, Relaxed));
            // SAFETY: the caller of `lowerdeck_parallel_for` vouches for the task and its context.
            turns
                .take_while(|&turn| turn < share.end)
                .for_each(|turn| unsafe { (self.task)(self.context, turn) });
        }
    }
}

fn help(thread: usize) {
    let mut seen = 0;
    loop {
        let idle_since = Instant::now();
        while ROUND.load(SeqCst) == seen {
            if idle_since.elapsed() < SPIN { spin_loop() } else { thread::park() }
        }
        seen = ROUND.load(SeqCst);
        let core = cores::current();
        if core == CALLER_CORE.load(Relaxed) {
            cores::leave(core, wanted());
        }
        INSIDE.fetch_add(1, SeqCst);
        // SAFETY: the caller clears the pointer, and then keeps the loop alive until none is
        // inside.
        if let Some(current) = unsafe { CURRENT.load(SeqCst).as_ref() }
            && thread < current.shares.len()
        {
            current.work(thread);
            let error = lowerdeck_take_error();
            if !error.is_null() {
                current.error.store(error.cast_mut(), SeqCst);
            }
        }
        INSIDE.fetch_sub(1, SeqCst);
    }
}

/// Sets how many threads a loop may use, with the caller's; zero for one on each core.
#[unsafe(no_mangle)]
pub extern "C" fn lowerdeck_set_threads(threads: usize) {
    WANTED.store(threads, Relaxed);
}

fn wanted() -> usize {
    if WANTED.load(Relaxed) == 0 {
        lowerdeck_set_threads(thread::available_parallelism().map_or(1, usize::from));
    }
    WANTED.load(Relaxed)
}

/// Calls `task(context, turn)` once for each turn below `turns`, and returns when all are done.
///
/// # Safety
/// Those calls must be sound in any order and at the same time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lowerdeck_parallel_for(task: Task, context: *mut c_void, turns: usize) {
    let threads = if turns > 1 { wanted().min(turns) } else { 1 };
    let Some(mut helpers) = (threads > 1).then(|| HELPERS.try_lock().ok()).flatten() else {
        // SAFETY: as the caller promises.
        return (0..turns).for_each(|turn| unsafe { task(context, turn) });
    };
    for thread in helpers.len() + 1..threads {
        // The others take over the share of a thread that cannot start.
        let Ok(helper) = thread::Builder::new().spawn(move || help(thread)) else { break };
        helpers.push(helper.thread().clone());
    }
    let each = turns.div_ceil(threads);
    let share = |thread| Share {
        next: AtomicUsize::new(thread * each),
        end: turns.min((thread + 1) * each),
    };
    let current = Loop {
        task,
        context,
        shares: (0..threads).map(share).collect(),
        error: AtomicPtr::default(),
    };

    CURRENT.store(ptr::from_ref(&current).cast_mut(), SeqCst);
    CALLER_CORE.store(cores::current(), Relaxed);
    ROUND.fetch_add(1, SeqCst);
    helpers.iter().take(threads - 1).for_each(Thread::unpark);
    current.work(0);
    CURRENT.store(ptr::null_mut(), SeqCst);
    let waiting_since = Instant::now();
    while INSIDE.load(SeqCst) > 0 {
        if waiting_since.elapsed() < SPIN { spin_loop() } else { thread::yield_now() }
    }
    lowerdeck_report_error(current.error.into_inner());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_runs_once_and_errors_reach_the_caller() {
        unsafe extern "C" fn count(counts: *mut c_void, turn: usize) {
            // SAFETY: the context is the vector below, which has a count for each turn.
            unsafe { &*counts.cast::<AtomicUsize>().add(turn) }.fetch_add(1, Relaxed);
            if turn == 90 {
                lowerdeck_report_error(c"turn 90".as_ptr());
            }
        }
        lowerdeck_set_threads(4);
        for turns in (0..200).cycle().take(2000) {
            let mut counts: Vec<_> = (0..turns).map(|_| AtomicUsize::new(0)).collect();
            // SAFETY: the turns touch different counts.
            unsafe { lowerdeck_parallel_for(count, counts.as_mut_ptr().cast(), turns) };
            assert!(counts.iter().all(|count| count.load(Relaxed) == 1));
            assert_eq!(lowerdeck_take_error().is_null(), turns <= 90);
        }
    }
}
