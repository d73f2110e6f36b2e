//! The MLIR inside this binary, with our own passes and a request's rewrites.

use super::{
    Stage, Toolchain, nesting,
    registry::{self, TEST_LOWER_TO_LLVM, TEST_LOWER_TO_LLVM_PASSES},
    stage::Work,
};
use crate::rewrites::{Ran, Rewriter, follow_interpreter};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Rewrites, Severity};
use lowerdeck_mlir::{Location, NativePass, Op, Options, Raised, context};
use lowerdeck_text::pipeline::{Entry, bad_pipeline, parse};
use std::rc::Rc;

/// Sets MLIR and LLVM up, once. The runtime's JIT needs LLVM's targets too.
pub fn initialize() {
    thread_local!(static DIALECTS: () = lowerdeck_tensorflow::add_dialects());
    lowerdeck_llvm::initialize();
    registry::load();
    DIALECTS.with(|()| ());
}

pub struct Builtin {
    pub rewriter: Option<Rc<Rewriter>>,
}

impl Toolchain for Builtin {
    fn resolve(&self, entries: Vec<Entry>) -> Result<Vec<Entry>, Diagnostic> {
        nesting::resolve(entries)
    }

    fn stages(&self, entry: &Entry) -> Result<Vec<Stage>, Diagnostic> {
        let Entry { path, name, options, .. } = entry;
        let single = |work| Ok(vec![stage(std::slice::from_ref(entry), work)]);
        if let Some(pass) = registry::own(name) {
            let options = Options::parse(pass, options)?;
            return single(Box::new(move |module, _| {
                let failure = (pass.run)(module, &options).err();
                failure
                    .map(|it| Raised::error(it.message, it.location))
                    .into_iter()
                    .collect_vec()
                    .into()
            }));
        }
        let sizes = options.strip_prefix("sizes=").or(Some("").filter(|_| options.is_empty()));
        if let Some(sizes) = sizes.filter(|_| entry.applies_rewrites()).map(String::from) {
            let rewriter = self.rewriter.clone();
            return single(Box::new(move |module, most| {
                rewrite(rewriter.as_deref(), module, &sizes, most)
            }));
        }
        if name == TEST_LOWER_TO_LLVM {
            let entries = parse(&TEST_LOWER_TO_LLVM_PASSES.replace("options", options))?;
            return self.all_stages(&entries);
        }
        let built = NativePass::build(path, name, options).ok_or_else(|| {
            bad_pipeline(format!("`{name}` does not take the options `{options}`.")).of_pass(name)
        })?;
        let of_named_pipeline =
            |pass: NativePass| stage(&parse(&pass.text()).unwrap_or_default(), upstream(pass));
        match <[NativePass; 1]>::try_from(built) {
            Ok([pass]) if name == "transform-interpreter" && path.is_empty() => {
                let options = options.clone();
                single(Box::new(move |module, most| {
                    follow_interpreter(module, &options, most, || pass.run(module))
                }))
            }
            Ok([pass]) => single(upstream(pass)),
            Err(passes) => Ok(passes.into_iter().map(of_named_pipeline).collect()),
        }
    }
}

/// A named pipeline may nest several passes as one.
fn stage(entries: &[Entry], work: Work) -> Stage {
    let name = entries.iter().map(|entry| &entry.name).join(", ");
    let summary = registry::summary(&name).unwrap_or_default();
    Stage { name, text: entries.iter().join(","), summary, work }
}

fn upstream(pass: NativePass) -> Work {
    Box::new(move |module, _| Ran { succeeded: pass.run(module), ..Ran::default() })
}

fn rewrite(rewriter: Option<&Rewriter>, module: Op, sizes: &str, most_parts: usize) -> Ran {
    let Some(rewriter) = rewriter else {
        let message = format!("`{}` does nothing: there are no rewrites.", Rewrites::PASS);
        return vec![Raised::new(Severity::Warning, message, Location::unknown(context()))].into();
    };
    rewriter.apply(module, sizes, most_parts)
}
