//! Moves the failing of a kernel's checks to the host. Upstream's lowering traps, which leaves the
//! CUDA context unusable; here the thread notes which check failed, and ends.

use itertools::Itertools;
use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, context, i64_attr, ty};

pub const PASS: Pass = Pass {
    name: "gpu-return-errors",
    summary: "Let a thread whose check fails set a flag and end, and check the flag on the host",
    options: &[],
    run,
};

/// In `arith::AtomicRMWKind`.
const ASSIGN: i64 = 3;

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    context().get_or_load_dialect("nvvm");
    module.find_all("gpu.launch").into_iter().for_each(|launch| _ = move_checks(launch));
    Ok(())
}

fn move_checks(launch: Op) -> Option<()> {
    let checks = launch.find_all("cf.assert");
    checks.first()?;
    let function = launch.ancestors().find(|op| op.name() == "func.func")?;
    let entry = Builder::before(function.body().ops()[0]).located(launch.location());
    let flag = entry.op("memref.alloca", &[], &[ty("memref<i32>")]).segments(&[0, 0]).value();
    let b = Builder::before(launch);
    b.store(b.number(0, ty("i32")), flag, &[]);

    let after = Builder::before(launch.next()?).located(launch.location());
    let failed = after.load(flag, &[]);
    let message = |check: &Op| check.text_attribute("msg").unwrap_or_default();
    let messages = checks.iter().map(message).unique().collect_vec();
    for (text, number) in messages.iter().zip(1..) {
        let alike = checks.iter().filter(|check| message(check) == *text).collect_vec();
        let after = after.located(alike[0].location());
        after.assert(after.compare_with("ne", failed, number), text);
        for &check in alike {
            let b = Builder::before(check);
            b.when(b.not(check.operand(0)), |b| {
                // Several threads may fail at once.
                let noted =
                    b.op("memref.atomic_rmw", &[b.number(number, ty("i32")), flag], &[ty("i32")]);
                noted.attr("kind", i64_attr(ASSIGN)).build();
                b.op("nvvm.exit", &[], &[]).build();
            });
        }
    }
    checks.into_iter().for_each(Op::erase);
    Some(())
}
