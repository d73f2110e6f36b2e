//! Calling the entry, and timing it.

#![allow(unsafe_code)]

use crate::{
    BAD_RANK, BAD_SHAPES, Program,
    abi::{self, Convention, Passed, Passing},
    buffer::Buffer,
    checks::{self, Checks},
    descriptor::{GLOBAL, WORD, read_descriptor, word},
    inputs::Argument,
    jit::{self, Linked},
    outputs::{Results, View},
    packing::Checkpoint,
    pages,
    placement::{Placement, Strided},
    sampling::{self, IN_A_CALL},
};
use itertools::{Itertools, izip};
use lowerdeck_api::{
    Container, Diagnostic, Fill, Input, Kind, Limit, Nanos, Profile, RunRequest, WrittenArgument,
};
use lowerdeck_support::{lowerdeck_free, lowerdeck_set_threads, lowerdeck_take_error};
use std::{
    ffi::{CStr, c_void},
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

/// The entry, linked, with its arguments in memory.
pub struct Call<'a> {
    program: &'a Program,
    convention: Convention<'a>,
    given_inputs: usize,
    repeats: bool,
    code: Linked,
    /// A second copy for the timed calls, if destructors leave the first one's globals unfit.
    spare_code: Option<Linked>,
    arguments: Vec<Argument>,
    /// The contents of the arguments that a call may change or has changed, to put back.
    originals: Vec<(usize, Vec<u8>)>,
    /// The descriptors that `parameters` points into.
    _descriptors: Vec<Vec<usize>>,
    parameters: Vec<usize>,
    results: Vec<Buffer>,
    result_addresses: Vec<usize>,
    /// The strings of the arguments, which outlive those that a call makes.
    strings: Checkpoint,
}

impl<'a> Call<'a> {
    /// Runs none of the program's code.
    pub fn prepare(
        program: &'a Program,
        request: &RunRequest,
        threads: u32,
    ) -> Result<Self, Diagnostic> {
        let callable = program.callable(request.entry.as_deref())?;
        let (name, given_inputs) = (&callable.name, callable.given_inputs);
        let convention = Convention::of(callable)?;
        if request.inputs.len() != given_inputs {
            let types = callable.inputs[..given_inputs].iter().map(|slot| &slot.text).join(", ");
            let (plural, given) = (if given_inputs == 1 { "" } else { "s" }, request.inputs.len());
            let message = format!(
                "`{name}({types})` takes {given_inputs} input{plural}, and the run gives {given}."
            );
            return Err(Diagnostic::error(Kind::BadInput, message).of_symbol(name));
        }
        let thunk = convention.thunk(&callable.symbol, program);
        let link = || jit::link(&program.object, &thunk, threads);
        let (code, repeats) = (link()?, request.repeat.is_some_and(|repeat| repeat > 1));
        let spare_code = code.destructors.filter(|_| repeats).map(|_| link()).transpose()?;

        let blank = Input { fill: Some(Fill::Zeros), ..Input::default() };
        let inputs = request.inputs.iter().chain(std::iter::repeat(&blank));
        let arguments =
            convention.inputs.iter().zip(inputs).zip(1..).map(|((passed, input), number)| {
                Argument::new(input, passed.slot, passed.value, number).map_err(|cause| {
                    let message = format!("Input {number} does not fit: {cause}.");
                    let error = Diagnostic::error(Kind::BadInput, message);
                    error.with_facts(|it| it.input = Some(number as usize - 1))
                })
            });
        let arguments: Vec<_> = arguments.try_collect()?;

        let (mut descriptors, mut parameters) = (Vec::new(), Vec::new());
        for (passed, argument) in convention.inputs.iter().zip(&arguments) {
            let words = describe(passed, argument);
            let at = |index: usize| words.as_ptr() as usize + index * WORD;
            match passed.passing {
                Passing::Direct => parameters.push(argument.buffer.address()),
                Passing::Bare => parameters.push(at(1)),
                Passing::Ranked => parameters.extend((0..words.len()).map(at)),
                Passing::Unranked => {
                    let header = vec![argument.placement.shape.len(), at(0)];
                    parameters.extend([0, WORD].map(|offset| header.as_ptr() as usize + offset));
                    descriptors.push(header);
                }
            }
            descriptors.push(words);
        }

        let mut originals = Vec::new();
        for (index, (passed, argument)) in convention.inputs.iter().zip(&arguments).enumerate() {
            let is_compared = !passed.slot.was_tensor && !program.is_twin();
            if passed.value.container == Container::Memref && (repeats || is_compared) {
                let mut copy = Vec::new();
                copy.try_reserve_exact(argument.buffer.len())
                    .map_err(|_| over_the_limit("inputs"))?;
                copy.extend_from_slice(&argument.buffer);
                originals.push((index, copy));
            }
        }
        let results = convention.outputs.iter().map(result_buffer).collect::<Option<Vec<_>>>();
        let results = results.ok_or_else(|| over_the_limit("results"))?;
        let result_addresses = results.iter().map(Buffer::address).collect();
        lowerdeck_set_threads(threads as usize);
        if let Checks::Inside(sites) = &program.checks {
            checks::install(sites);
            for (Argument { buffer, .. }, number) in arguments.iter().zip(1..) {
                checks::admit_argument(buffer.address(), buffer.len(), number);
            }
        }
        Ok(Self {
            program,
            convention,
            given_inputs,
            repeats,
            code,
            spare_code,
            arguments,
            originals,
            _descriptors: descriptors,
            parameters,
            results,
            result_addresses,
            strings: Checkpoint::now(),
        })
    }

    fn invoke(&mut self) -> Result<Duration, Diagnostic> {
        IN_A_CALL.store(true, Relaxed);
        let start = Instant::now();
        // SAFETY: the thunk was made for these parameters. What the program then does is the
        // sandbox's concern.
        unsafe { (self.code.thunk)(self.parameters.as_ptr(), self.result_addresses.as_ptr()) };
        let took = start.elapsed();
        IN_A_CALL.store(false, Relaxed);
        let error = lowerdeck_take_error();
        if error.is_null() {
            return Ok(took);
        }
        // SAFETY: a kernel reports a constant string.
        let message = unsafe { CStr::from_ptr(error) }.to_string_lossy();
        let mut error = self.program.failed_check(&message);
        if [BAD_SHAPES, BAD_RANK].iter().any(|cause| message.starts_with(cause)) {
            let shapes =
                self.arguments.iter().map(|argument| format!("{:?}", argument.placement.shape));
            error.message += &format!(". The inputs have the shapes {}.", shapes.format(" and "));
        }
        Err(error)
    }

    /// The first call, between the constructors and the destructors. With `whole`, large outputs
    /// are not cut to a summary. Without, `room` bytes of them are kept beside their summaries.
    /// A twin only looks whether its results are good, and gives none.
    pub fn run(&mut self, whole: bool, mut room: u64) -> Result<Results, Diagnostic> {
        self.code.constructors.inspect(|construct| construct());
        let took = self.invoke()?;
        let Convention { inputs, outputs, .. } = &self.convention;
        let view = |index: usize| {
            let Argument { dtype, placement, buffer } = &self.arguments[index];
            let (bits, placement) = (inputs[index].slot.bits, placement.clone());
            View { dtype: *dtype, bits, base: buffer.address(), placement }
        };
        let filled = (self.given_inputs..inputs.len()).map(|at| (inputs[at].slot.number, view(at)));
        let returned = izip!(outputs, &self.results)
            .map(|(passed, bytes)| (passed.slot.number, result_view(passed, bytes)));
        let outputs = filled.chain(returned).sorted_by_key(|&(number, _)| number);
        if self.program.is_twin() {
            for ((_, view), number) in outputs.zip(1..) {
                checks::inspect_result(&view, &format!("output {number}"));
            }
            for index in (0..self.given_inputs).filter(|&index| !inputs[index].slot.was_tensor) {
                checks::inspect_result(&view(index), &format!("input {}", index + 1));
            }
            self.code.destructors.inspect(|destruct| destruct());
            return Ok(Results { outputs: Vec::new(), written: Vec::new(), took });
        }
        let views = outputs.map(|(_, view)| view).collect_vec();
        self.originals.retain(|(index, original)| *self.arguments[*index].buffer != **original);
        // Whole outputs are copied, and then copied again by their reader, so make room for that.
        let makes_room = whole && !self.repeats;
        if makes_room && self.code.destructors.is_none() {
            self.discard_arguments(&views);
        }
        let outputs = views.iter().map(|view| view.to_tensor(whole, &mut room)).collect();
        let changed = self.originals.iter().map(|&(index, _)| index);
        let written = changed
            .filter(|&index| {
                index < self.given_inputs && !self.convention.inputs[index].slot.was_tensor
            })
            .map(|index| WrittenArgument {
                index,
                tensor: view(index).to_tensor(whole, &mut room),
            });
        let written = written.collect();
        self.code.destructors.inspect(|destruct| destruct());
        if makes_room {
            // SAFETY: they have been copied, and none of the program's code runs again.
            views.iter().for_each(|view| unsafe { view.discard() });
        }
        Ok(Results { outputs, written, took })
    }

    /// After the last call: those that it neither changed nor gave back in a result.
    fn discard_arguments(&self, results: &[View]) {
        for (index, Argument { buffer, .. }) in self.arguments.iter().enumerate() {
            let is_changed = self.originals.iter().any(|&(changed, _)| changed == index);
            if pages::is_large(buffer)
                && !is_changed
                && !results.iter().any(|it| it.overlaps(buffer))
            {
                // SAFETY: nothing reads it again.
                unsafe { pages::discard(&raw const **buffer) };
            }
        }
    }

    /// Times up to `repeat` more calls on the same inputs, while `go_on` allows.
    pub fn time(
        &mut self,
        repeat: u32,
        mut go_on: impl FnMut(&[Duration]) -> bool,
    ) -> Result<Vec<Duration>, Diagnostic> {
        if let Some(code) = self.spare_code.take() {
            code.constructors.inspect(|construct| construct());
            self.code = code;
        }
        let mut times = Vec::with_capacity(repeat as usize);
        while times.len() < repeat as usize && go_on(&times) {
            self.free_results();
            self.strings.restore();
            for (index, original) in &self.originals {
                self.arguments[*index].buffer.copy_from_slice(original);
            }
            times.push(self.invoke()?);
        }
        Ok(times)
    }

    /// As [`Self::time`], and gives the places in the code at which the calls were found.
    pub fn sample(
        &mut self,
        repeat: u32,
        go_on: impl FnMut(&[Duration]) -> bool,
    ) -> Result<Profile, Diagnostic> {
        let (times, addresses) = sampling::during(|| self.time(repeat, go_on));
        let text = &self.code.text;
        let inside =
            addresses.iter().filter(|it| text.contains(it)).map(|it| (it - text.start) as u32);
        let offsets = inside.counts().into_iter().map(|(at, count)| (at, count as u32)).collect();
        times.map(|_| Profile { samples: addresses.len() as u32, offsets, ..Profile::default() })
    }

    /// A result may also be an argument, a global or another result, and those are not ours to
    /// free.
    fn free_results(&mut self) {
        let mut blocks = Vec::new();
        for (passed, bytes) in self.convention.outputs.iter().zip(&self.results) {
            match passed.passing {
                Passing::Ranked => blocks.push(word(bytes.address(), 0)),
                Passing::Unranked => {
                    let descriptor = word(bytes.address(), 1);
                    blocks.extend([word(descriptor, 0), descriptor]);
                }
                Passing::Direct | Passing::Bare => {}
            }
        }
        let is_argument =
            |block| self.arguments.iter().any(|argument| argument.buffer.address() == block);
        blocks.sort_unstable();
        for block in
            blocks.into_iter().dedup().filter(|&block| block != GLOBAL && !is_argument(block))
        {
            // SAFETY: by MLIR's convention, the caller frees what a function returns.
            unsafe { lowerdeck_free(block as *mut c_void) }
        }
    }
}

fn over_the_limit(what: &str) -> Diagnostic {
    Diagnostic::over(
        Limit::Memory,
        format!("The {what} are over the memory limit (`--max-memory`)."),
    )
}

pub fn summarize(mut times: Vec<Duration>) -> Nanos {
    times.sort_unstable();
    let at = |index| times.get(index).map_or(0, |time: &Duration| time.as_nanos().max(1) as u64);
    Nanos { min: at(0), median: at(times.len() / 2) }
}

/// A ranked descriptor.
fn describe(passed: &Passed<'_>, argument: &Argument) -> Vec<usize> {
    let Strided { offset, sizes, strides } = &argument.placement.stored;
    // The code may take the offset from the type, so the base makes up for a greater one.
    let typed = passed.slot.layout.as_ref().and_then(|layout| layout.offset).unwrap_or(*offset);
    let shift = (offset.wrapping_sub(typed) as usize).wrapping_mul(argument.dtype.bytes());
    let block = argument.buffer.address();
    let (sizes, strides) = (sizes.iter().map(|&n| n as usize), strides.iter().map(|&n| n as usize));
    [block, block.wrapping_add(shift), typed as usize]
        .into_iter()
        .chain(sizes)
        .chain(strides)
        .collect()
}

fn result_buffer(passed: &Passed<'_>) -> Option<Buffer> {
    let bytes = match passed.passing {
        Passing::Direct => {
            as_typed(passed).extent()?.checked_mul(2 * passed.value.dtype.bytes())?
        }
        _ => (3 + 2 * passed.rank()) * WORD,
    };
    Buffer::new(bytes)
}

/// For a result that comes with no descriptor.
fn as_typed(&Passed { slot, value, .. }: &Passed<'_>) -> Strided {
    let sizes = slot.map.as_ref().map_or(value.shape.as_ref(), |map| Some(&map.sizes));
    let sizes = sizes.into_iter().flatten().flatten().copied().collect_vec();
    let offset = slot.layout.as_ref().and_then(|layout| layout.offset).unwrap_or(0);
    Strided { offset, ..abi::strided(slot, value, &sizes) }
}

fn result_view(passed: &Passed<'_>, bytes: &Buffer) -> View {
    let (Passed { slot, value, .. }, at) = (passed, bytes.address());
    let (base, stored) = match passed.passing {
        Passing::Direct => (at, as_typed(passed)),
        Passing::Bare => (word(at, 0), as_typed(passed)),
        Passing::Ranked => read_descriptor(at, passed.rank()),
        Passing::Unranked => read_descriptor(word(at, 1), word(at, 0)),
    };
    let placement = match slot.map.clone().zip(value.static_shape()) {
        Some((map, shape)) => Placement { shape, map: Some(map), stored },
        None => stored.into(),
    };
    View { dtype: value.dtype, bits: slot.bits, base, placement }
}
