//! The texts that come with Lowerdeck: the examples, and the server's kernel templates.

use super::{Program, State, fields, source};
use lowerdeck_api::Kernel;

#[derive(PartialEq)]
pub struct Example {
    pub group: &'static str,
    pub name: &'static str,
    pub title: &'static str,
    source: &'static str,
    /// How it opens, as the query of an address.
    view: &'static str,
}

/// A row is a file of `static/examples`, its title, and the parts of its view.
macro_rules! examples {
    ($($group:literal {
        $($name:ident . $extension:ident, $title:literal, $($view:literal)+;)+
    })+) => {
        &[$($(Example {
            group: $group,
            name: stringify!($name),
            title: $title,
            source: include_str!(concat!(
                "../../../../static/examples/", stringify!($name), ".", stringify!($extension)
            )),
            view: concat!($($view),+),
        },)+)+]
    };
}

/// The page opens on the first.
pub static EXAMPLES: &[Example] = examples! {
    "Examples" {
        hypot.mlir, "hypot: four ops, one loop",
            "step=kernel-fuse&wrap=1&follow=sqrt&in1=[[3], [5], [8]]&in2=[4, 12, 15]";
        gelu.mlir, "gelu", "step=kernel-fuse&wrap=1&follow=tanh&in1=[-2, -1, -0.5, 0, 0.5, 1, 2]";
        swish.mlir, "swish", "step=kernel-fuse&wrap=1&follow=exp&in1=[-2, -1, -0.5, 0, 0.5, 1, 2]";
        clamp.mlir, "clamp",
            "step=kernel-fuse&wrap=1&follow=generic&in1=[[-3, 0, 2], [5, 6, 9]]&in2=0&in3=6";
        matmul.mlir, "matmul in linalg", "pipeline=plain&step=convert-linalg-to-loops&diff=1"
            "&in1=[[1, 2, 3], [4, 5, 6]]&in2=[[1, 0], [0, 1], [1, 1]]";
        dense_layer.mlir, "a dense layer on a schedule", "step=cpu-schedule&diff=1&wrap=1"
            "&in1=ones&in2=ones&in3=iota";
        vectors.mlir, "vectors and vector.print", "step=emit-assembly";
        tiling.mlir, "loop tiling: a given pipeline",
            "step=affine-loop-tile&diff=1&in1=iota&in2=zeros&pipeline="
            "--affine-loop-tile=tile-size=4\n--lower-affine --convert-scf-to-cf\n"
            "--convert-to-llvm --reconcile-unrealized-casts";
    }
    "GPU" {
        gpu_kernel.mlir, "a template on a GPU",
            "target=gpu&simulate=1&step=gpu-kernel-outlining&wrap=1&follow=gpu.func"
            "&tile_size=8&unroll_factors=4&in1=iota:8x16&in2=ones:8x16";
        gpu_transpose.mlir, "a hand-written GPU kernel",
            "target=gpu&simulate=1&step=emit-ptx&follow=bar.sync&in1=iota";
    }
    "TensorFlow" {
        gated.pbtxt, "a graph, down to one loop",
            "language=graphdef&step=import-graphdef&view=graph"
            "&in1=[[1, 2, 3], [4, 5, 6]]&in2=[[1], [0]]";
        bincount.mlir, "Bincount", "step=tf-to-loops&wrap=1";
        ragged_range.mlir, "RaggedRange", "step=tf-to-loops&wrap=1";
        ragged_gather.mlir, "RaggedGather", "step=tf-to-loops&wrap=1";
        serialize_sparse.mlir, "SerializeSparse", "step=tf-to-calls&wrap=1";
        optional_get_value.mlir, "OptionalGetValue", "step=tf-to-calls&wrap=1";
        uncompress_element.mlir, "UncompressElement", "step=tf-to-calls&wrap=1";
    }
    "JAX and PyTorch" {
        jax_mlp.mlir, "an MLP from JAX", "step=stablehlo-to-linalg&diff=1&wrap=1";
        jax_attention.mlir, "attention from JAX", "step=stablehlo-to-linalg&wrap=1";
        torch_convnet.mlir, "a convolutional net from PyTorch", "step=convert-torch-to-linalg&wrap=1";
    }
    "Your own rewrites" {
        patterns.mlir, "a PDLL pattern",
            "rewrites=pdll&step=apply-rewrites&diff=1&wrap=1&in1=[1, 2, 3]&in2=10";
        schedule.mlir, "a transform script",
            "rewrites=transform&step=apply-rewrites&diff=1&wrap=1&in1=iota&in2=ones&in3=zeros";
    }
};

impl Example {
    pub fn state(&self) -> State {
        let mut state = State::from(Program { source: self.source.into(), ..Program::default() });
        state.call.inputs = source::inputs(self.source).map(String::from).enumerate().collect();
        fields::apply(self.view, &mut state);
        state
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Example(&'static Example),
    Kernel(&'static Kernel),
}

impl Origin {
    pub fn state(self) -> State {
        match self {
            Self::Example(example) => example.state(),
            Self::Kernel(kernel) => Program::of_kernel(kernel).into(),
        }
    }

    /// How an address names it.
    pub fn parameter(self) -> (&'static str, &'static str) {
        match self {
            Self::Example(example) => ("example", example.name),
            Self::Kernel(kernel) => ("kernel", &kernel.name),
        }
    }

    fn source(self) -> &'static str {
        match self {
            Self::Example(example) => example.source,
            Self::Kernel(kernel) => &kernel.source,
        }
    }
}

pub struct Catalog {
    pub kernels: Vec<Kernel>,
}

impl Catalog {
    /// It lasts as long as the page does.
    pub fn of(kernels: Vec<Kernel>) -> &'static Self {
        Box::leak(Box::new(Self { kernels }))
    }

    pub fn origins(&'static self) -> impl Iterator<Item = Origin> {
        EXAMPLES.iter().map(Origin::Example).chain(self.kernels.iter().map(Origin::Kernel))
    }

    pub fn origin_of(&'static self, source: &str) -> Option<Origin> {
        self.origins().find(|origin| origin.source() == source)
    }

    pub fn find(&'static self, key: &str, name: &str) -> Option<Origin> {
        self.origins().find(|origin| origin.parameter() == (key, name))
    }

    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }
}
