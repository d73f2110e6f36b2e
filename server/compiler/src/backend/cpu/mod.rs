//! The back end for x86-64 and AArch64.

mod rules;

use super::{Backend, Lowered, Subject, program, steps::Timed};
use crate::{
    Outcome, Stop,
    census::Census,
    report::Reporter,
    rule::{Room, Rule},
    task::Task,
};
use lowerdeck_api::{Diagnostic, Kind, Request, StepKind, Target};
use lowerdeck_llvm::{LlvmError, LlvmModule, Machine};
use lowerdeck_mlir::Op;
use lowerdeck_runtime::Program;
use lowerdeck_tensorflow::{kernels, passes::counterpart};

pub struct Cpu;

impl Backend for Cpu {
    fn target(&self) -> Target {
        Target::Cpu
    }

    fn rules(&self, room: Room) -> &'static [Rule] {
        rules::of(room)
    }

    fn values(
        &self,
        request: &Request,
        cpu: &lowerdeck_llvm::Cpu,
        source: &Census,
    ) -> Vec<(&'static str, String)> {
        let as_tf_op =
            |name: &str| if name.contains("hlo.") { counterpart(name) } else { name.into() };
        let names: Vec<_> = source.ops().map(|(name, _)| as_tf_op(name)).collect();
        let defaults = kernels::default_tiling(names.iter().map(String::as_str));
        let product = |given: &Option<Vec<u64>>, default: &Vec<u64>| {
            let given = given.as_ref().filter(|list| !list.is_empty());
            given.unwrap_or(default).iter().product::<u64>().to_string()
        };
        vec![
            ("$tile", product(&request.tile_size, &defaults.tile_size)),
            ("$unroll", product(&request.unroll_factors, &defaults.unroll_factors)),
            ("$registers", cpu.vector_registers().to_string()),
            ("$cores", cpu.cores.to_string()),
            ("$bits", cpu.vector_bits.to_string()),
        ]
    }

    fn takes(&self, _: Op) -> bool {
        true
    }

    fn subject(&self, root: Op, task: &Task) -> Result<Subject, Stop> {
        Ok(Subject { op: root, machine: Machine::new(&task.cpu, task.opt_level())? })
    }

    fn summaries(&self) -> [&'static str; 2] {
        ["Translate the LLVM dialect to LLVM IR", "Run LLVM's optimizer"]
    }

    fn obstacle(&self, llvm_ir: &str, Task { cpu, .. }: &Task) -> Option<(Diagnostic, Stop)> {
        // LLVM would abort.
        (llvm_ir.contains("<vscale x ") && !cpu.has_scalable_vectors).then(|| {
            let message = format!(
                "The trace ends here: `{}` has no scalable vectors. Set `cpu` to one that has, \
                 such as `neoverse-v2`.",
                cpu.name
            );
            let stop = Stop::cannot_run("This machine cannot run scalable vectors.");
            (Diagnostic::warning(Kind::Codegen, message), stop)
        })
    }

    fn optimize(&self, module: &mut LlvmModule<'_>, _: &Task) -> Result<(), LlvmError> {
        module.optimize_for_host()
    }

    fn emit(
        &self,
        module: LlvmModule<'_>,
        _: &Subject,
        lowered: &Lowered,
        task: &Task,
        reporter: &mut Reporter<'_>,
    ) -> Outcome {
        let summary = format!("Choose instructions and registers for {}", task.cpu.name);
        let step = Timed::start("emit-assembly", &summary, reporter);
        let program = program(&lowered.signatures, &module, &task.cpu);
        let assembly = module.assembly()?;
        let object = module.assemble(&assembly)?;
        step.finish_with_code(StepKind::Asm, assembly, reporter);
        Ok(Program { object, ..program })
    }
}
