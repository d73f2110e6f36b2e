//! What a client asks for.

use crate::{ElemType, Input, Rewrites, StepKind, is_default};
use serde::{Deserialize, Serialize, de};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<String>,
    /// The name of a built-in template, in place of `source`.
    #[serde(skip_serializing_if = "is_default")]
    pub kernel: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub language: Language,
    /// Which part of a text cut by `// -----`, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub part: Option<usize>,
    /// What cuts the text into parts, in place of `// -----`.
    #[serde(skip_serializing_if = "is_default")]
    pub split_marker: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub allow_unregistered: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub print: PrintOptions,
    /// With this, the text is a template.
    #[serde(skip_serializing_if = "is_default")]
    pub elem_type: Option<ElemType>,
    #[serde(skip_serializing_if = "is_default")]
    pub output_type: Option<ElemType>,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Target,
    /// The name of a `*-opt` program that the server offers, to run the passes in. Default: the MLIR
    /// inside, or `iree` for StableHLO and torch.
    #[serde(skip_serializing_if = "is_default")]
    pub toolchain: Option<String>,
    /// `auto` (the default), `plain`, or passes as `mlir-opt` takes them, which either may follow.
    #[serde(skip_serializing_if = "is_default")]
    pub pipeline: Option<String>,
    /// Applied where the pipeline says `apply-rewrites`, or else first.
    #[serde(skip_serializing_if = "is_default")]
    pub rewrites: Option<Rewrites>,
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<StepKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub opt_level: Option<u8>,
    /// LLVM's passes, as `opt -passes` takes them, in place of those of `opt_level`.
    #[serde(skip_serializing_if = "is_default")]
    pub llvm_passes: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub fast_math: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub cpu: Option<String>,
    /// NVIDIA's name for an architecture: `sm_80`, the default.
    #[serde(skip_serializing_if = "is_default")]
    pub gpu_arch: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tile_size: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "is_default")]
    pub unroll_factors: Option<Vec<u64>>,
    /// Compile for the inputs' shapes only.
    #[serde(skip_serializing_if = "is_default")]
    pub specialize: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub run: Option<RunRequest>,
    #[serde(skip_serializing_if = "is_default")]
    pub inline_text: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Mlir,
    Graphdef,
    Log,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Target {
    #[default]
    #[serde(alias = "CPU")]
    Cpu,
    #[serde(alias = "GPU")]
    Gpu,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }
}

/// `mlir-opt`'s printing flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PrintOptions {
    #[serde(skip_serializing_if = "is_default")]
    pub generic: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub locations: bool,
    /// Leave out constants of more elements than this. `true` in JSON stands for 16.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "limit_or_switch")]
    pub elide: Option<usize>,
}

fn limit_or_switch<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number of elements or a boolean")]
    enum Elide {
        Limit(Option<usize>),
        Switch(bool),
    }
    Ok(match Elide::deserialize(from)? {
        Elide::Limit(limit) => limit,
        Elide::Switch(on) => on.then_some(16),
    })
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RunRequest {
    #[serde(skip_serializing_if = "is_default")]
    pub entry: Option<String>,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "not_too_many")]
    pub inputs: Vec<Input>,
    /// How many calls to time.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub threads: Option<u32>,
    /// Run a GPU's kernels on the CPU, thread by thread.
    #[serde(skip_serializing_if = "is_default")]
    pub simulate: bool,
    /// Give every element of a large output, not a summary.
    #[serde(skip_serializing_if = "is_default")]
    pub whole_outputs: bool,
    /// Stop at an access out of bounds, a division by zero and the like. Default: true.
    #[serde(skip_serializing_if = "is_default")]
    pub checks: Option<bool>,
    /// Find where the time goes, by sampling further calls. Only on a CPU.
    #[serde(skip_serializing_if = "is_default")]
    pub profile: bool,
}

/// `{}` is two bytes of JSON and a hundred times that as an input, so this counts as it reads.
fn not_too_many<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Input>, D::Error> {
    struct Inputs;
    impl<'de> de::Visitor<'de> for Inputs {
        type Value = Vec<Input>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a sequence")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<Vec<Input>, A::Error> {
            let inputs = std::iter::from_fn(|| seq.next_element().transpose());
            let inputs: Vec<_> =
                inputs.take(RunRequest::MAX_INPUTS + 1).collect::<Result<_, _>>()?;
            match inputs.len() <= RunRequest::MAX_INPUTS {
                true => Ok(inputs),
                false => Err(de::Error::custom("a run has at most 65,536 inputs")),
            }
        }
    }
    from.deserialize_seq(Inputs)
}

impl Request {
    pub const MAX_TILE_SIZE: u64 = 1 << 40;
    pub const MAX_UNROLL: u64 = 64;

    /// Its rewrites, unless they are blank.
    pub fn given_rewrites(&self) -> Option<&Rewrites> {
        self.rewrites.as_ref().filter(|rewrites| !rewrites.is_blank())
    }

    /// Roughly the bytes that it takes in memory.
    pub fn size(&self) -> usize {
        let inputs = self.run.iter().flat_map(|run| &run.inputs);
        let rewrites = self.rewrites.iter().map(|rewrites| &rewrites.text);
        let texts = self.source.iter().chain(&self.pipeline).chain(rewrites).map(String::len);
        inputs.map(|input| size_of::<Input>() + input.size()).chain(texts).sum()
    }

    /// Says why the request is malformed, without looking at its program.
    pub fn check(&self) -> Result<(), String> {
        let factors = |list: &Option<Vec<u64>>, most| {
            let product = crate::element_count(list.as_deref().unwrap_or_default());
            product.is_some_and(|product| (1..=most).contains(&product))
        };
        let rules = [
            (self.source.is_some() != self.kernel.is_some(), "give either `source` or `kernel`"),
            (self.split_marker.as_deref() != Some(""), "`split_marker` is empty"),
            (self.part != Some(0), "`part` counts from 1"),
            (self.opt_level.is_none_or(|level| level <= 3), "`opt_level` is 0, 1, 2 or 3"),
            (factors(&self.tile_size, Self::MAX_TILE_SIZE), "`tile_size` is from 1 to 2^40"),
            (factors(&self.unroll_factors, Self::MAX_UNROLL), "`unroll_factors` is from 1 to 64"),
        ];
        first_broken(&rules)?;
        self.run.as_ref().map_or(Ok(()), RunRequest::check)
    }
}

impl RunRequest {
    pub const MAX_INPUTS: usize = 65_536;
    pub const MAX_REPEAT: u32 = 1_000_000;
    pub const MAX_THREADS: u32 = 256;

    pub fn is_checked(&self) -> bool {
        self.checks.unwrap_or(true)
    }

    fn check(&self) -> Result<(), String> {
        let within = |value: Option<u32>, most| value.is_none_or(|n| (1..=most).contains(&n));
        first_broken(&[
            (within(self.repeat, Self::MAX_REPEAT), "`run.repeat` is from 1 to 1,000,000"),
            (within(self.threads, Self::MAX_THREADS), "`run.threads` is from 1 to 256"),
        ])?;
        self.inputs.iter().zip(1..).try_for_each(|(input, number)| {
            input.check().map_err(|cause| format!("input {number}: {cause}"))
        })
    }
}

fn first_broken(rules: &[(bool, &str)]) -> Result<(), String> {
    rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err((*rule).to_owned()))
}
