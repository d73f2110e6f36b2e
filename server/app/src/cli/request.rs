//! The flags that mirror a request's fields.

use super::toolchains::{self, Choice};
use crate::json::with_constants_quoted;
use anyhow::anyhow;
use clap::Args;
use lowerdeck_api::{
    ElemType, Input, Language, PrintOptions, Request, RunRequest, StepKind, Target,
};
use lowerdeck_worker::{Limits, Toolchains};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use tokio::{runtime::Handle, task::block_in_place};

/// Reads a flag's value as the API spells it.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(text.to_lowercase().into())
}

fn input(text: &str) -> anyhow::Result<Input> {
    if super::npy::is_file_name(text) {
        // clap shows an error without its causes.
        super::npy::read(text.as_ref()).map_err(|error| anyhow!("{error:#}"))
    } else if text.trim_start().starts_with('{') {
        Ok(serde_json::from_str(&with_constants_quoted(text.into()))?)
    } else {
        text.parse().map_err(anyhow::Error::msg)
    }
}

#[derive(Clone)]
struct InputList(Vec<Input>);

fn input_list(json: &str) -> Result<InputList, serde_json::Error> {
    serde_json::from_str(&with_constants_quoted(json.into())).map(InputList)
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Compiling")]
pub struct CompileFlags {
    /// A built-in template, in place of FILE
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    pub kernel: Option<String>,
    /// Treat the text as a template, for this type
    #[arg(long, value_name = "TYPE")]
    elem_type: Option<ElemType>,
    /// The template's result type [default: the kernel's own]
    #[arg(long, value_name = "TYPE")]
    output_type: Option<ElemType>,
    /// `auto`, `plain` (no schedule), or passes as mlir-opt takes them, which either may follow
    #[arg(long, short, value_name = "PASSES", allow_hyphen_values = true, alias = "pass-pipeline")]
    pipeline: Option<String>,
    /// Run the passes in this *-opt program, or in one that is offered under NAME
    #[arg(long, value_name = "NAME[=PATH]")]
    pub toolchain: Option<Choice>,
    /// Stop after the last step of this kind: source, mlir, cpp, llvm-ir, asm or ptx
    #[arg(long, value_name = "KIND", value_parser = word::<StepKind>)]
    until: Option<StepKind>,
    /// cpu or gpu
    #[arg(long, default_value = "cpu", value_parser = word::<Target>)]
    target: Target,
    /// mlir, graphdef or log [default: graphdef for a .pb or .pbtxt file, else mlir]
    #[arg(long, value_parser = word::<Language>)]
    language: Option<Language>,
    /// Which part of a text cut by `// -----`, from 1
    #[arg(long, value_name = "N")]
    part: Option<usize>,
    /// What cuts the text into parts [default: // -----]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    split_marker: Option<String>,
    /// Accept ops of dialects that Lowerdeck lacks
    #[arg(long, alias = "allow-unregistered-dialect")]
    allow_unregistered: bool,
    /// Print ops in generic form
    #[arg(long, alias = "generic")]
    print_generic: bool,
    /// Print locations
    #[arg(long, alias = "locations")]
    print_locations: bool,
    /// Leave out constants of more elements than this
    #[arg(long, value_name = "N", alias = "elide")]
    print_elide: Option<usize>,
    /// LLVM's level [default: 2]
    #[arg(long, short = 'O', value_name = "0-3")]
    opt_level: Option<u8>,
    /// LLVM's passes, as `opt -passes` takes them, in place of those of the level
    #[arg(long, value_name = "PASSES")]
    llvm_passes: Option<String>,
    /// Let LLVM treat floats as real numbers
    #[arg(long)]
    fast_math: bool,
    /// LLVM's name for a CPU [default: this one]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// The GPU's architecture [default: sm_80]
    #[arg(long, value_name = "NAME")]
    gpu_arch: Option<String>,
    #[command(flatten)]
    rewrites: super::rewrites::RewriteFlags,
    /// The elements that a thread takes at a time; on a GPU, the threads in a block
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    tile_size: Option<Vec<u64>>,
    /// The vector registers that one turn of a loop fills; on a GPU, the elements of a thread
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    unroll_factors: Option<Vec<u64>>,
    /// Compile a template for the inputs' shapes only
    #[arg(long)]
    specialize: bool,
}

impl CompileFlags {
    pub fn toolchains(&self) -> &'static Toolchains {
        toolchains::offered(&self.toolchain)
    }

    pub fn request(
        self,
        file: Option<&Path>,
        run: Option<RunRequest>,
        limits: &Limits,
    ) -> anyhow::Result<Request> {
        let chosen = self.toolchain.as_ref().map(|it| it.name.clone());
        let disassemble = |bytecode: &[u8]| {
            let text = self.toolchains().text_of(bytecode, chosen.as_deref(), limits);
            block_in_place(|| Handle::current().block_on(text))
                .map_err(|it| anyhow::anyhow!(it.message))
        };
        let read =
            file.map(|file| super::source::read(file, self.language, disassemble)).transpose()?;
        let (source, language) = read.unzip();
        // A .npy file knows its type, and a template needs one.
        let is_template = self.kernel.is_some()
            || source.as_ref().is_some_and(|text| lowerdeck_text::has(text, "xelem_type"));
        // A condition comes before the values that it chooses from.
        let input_type = run
            .iter()
            .flat_map(|run| &run.inputs)
            .filter_map(|it| it.dtype)
            .min_by_key(|&it| it == ElemType::I1);
        let is_named_so =
            file.is_some_and(|it| it.to_string_lossy().to_lowercase().ends_with(".tmpl"));
        let input_type =
            input_type.or(is_named_so.then_some(ElemType::F32)).filter(|_| is_template);
        Ok(Request {
            source,
            kernel: self.kernel,
            language: language.or(self.language).unwrap_or_default(),
            part: self.part,
            split_marker: self.split_marker,
            allow_unregistered: self.allow_unregistered,
            print: PrintOptions {
                generic: self.print_generic,
                locations: self.print_locations,
                elide: self.print_elide,
            },
            elem_type: self.elem_type.or(input_type),
            output_type: self.output_type,
            target: self.target,
            toolchain: chosen,
            pipeline: self.pipeline,
            until: self.until,
            opt_level: self.opt_level,
            llvm_passes: self.llvm_passes,
            fast_math: self.fast_math,
            cpu: self.cpu,
            gpu_arch: self.gpu_arch,
            rewrites: self.rewrites.given(),
            tile_size: self.tile_size,
            unroll_factors: self.unroll_factors,
            specialize: self.specialize,
            run,
            inline_text: false,
        })
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// An input, once for each: `2.5`, `[[1, 2], [3, 4]]`, `random:1024x1024`, `x.npy`,
    /// `x.npz:NAME` or JSON
    #[arg(long, short, value_name = "VALUE", allow_hyphen_values = true, value_parser = input)]
    input: Vec<Input>,
    /// All the inputs, as the API's JSON list
    #[arg(long, value_name = "JSON", conflicts_with = "input", value_parser = input_list)]
    inputs: Option<InputList>,
    /// Save an output as a .npy file, once for each
    #[arg(long, short, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// The function to call [default: the `tf_entry` one, else `main`, else the only public one]
    #[arg(long, short, value_name = "NAME")]
    entry: Option<String>,
    /// How many calls to time
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
    /// How many threads a kernel may use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<u32>,
    /// Run a GPU's kernels on the CPU, thread by thread
    #[arg(long)]
    simulate: bool,
    /// Do not look for accesses out of bounds, divisions by zero and the like
    #[arg(long)]
    no_checks: bool,
    /// Find the lines of source and assembly where the time goes
    #[arg(long)]
    profile: bool,
    /// Fail if the result cannot be run
    #[arg(long)]
    run: bool,
    /// Only compile
    #[arg(
        long,
        conflicts_with_all = [
            "run", "input", "inputs", "output", "entry", "repeat", "threads", "simulate", "no_checks",
            "profile",
        ]
    )]
    pub no_run: bool,
}

impl RunFlags {
    /// `None` unless some flag asks for a run.
    pub fn request(self) -> Option<RunRequest> {
        let inputs = self.inputs.map_or(self.input, |list| list.0);
        let run = RunRequest {
            entry: self.entry,
            inputs,
            repeat: self.repeat,
            threads: self.threads,
            simulate: self.simulate,
            profile: self.profile,
            checks: self.no_checks.then_some(false),
            whole_outputs: !self.output.is_empty(),
        };
        (self.run || run != RunRequest::default()).then_some(run)
    }
}
