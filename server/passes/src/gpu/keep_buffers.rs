//! Gives a buffer one copy on the device for as long as only kernels use it, and none on the way
//! back if the host only frees it.

use super::{
    copy_buffers::{allocate_like, buffers, copy, is_blank, kernel_of},
    view::is_plain,
};
use crate::sharing::Sharing;
use itertools::Itertools;
use lowerdeck_mlir::{Access, Block, Builder, Failure, Mapping, Op, Options, Pass, TypeExt, Value};

pub const PASS: Pass = Pass {
    name: "gpu-keep-buffers",
    summary: "Keep a buffer on the device from one kernel to the next, and through loops",
    options: &[],
    run,
};

const LAUNCH: &str = "gpu.launch_func";

/// A launch's view of a buffer.
#[derive(Clone)]
struct Use {
    launch: Op,
    places: Vec<usize>,
    /// From the buffer to the operand.
    views: Vec<Op>,
    writes: bool,
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let (sharing, mut uses) = (Sharing::of(module), Vec::new());
    for launch in module.find_all(LAUNCH).into_iter().filter(|it| it.results().is_empty()) {
        for buffer in kernel_of(launch, module).into_iter().flat_map(|it| buffers(launch, it)) {
            let (root, mut views) = (buffer.host.viewed(), Vec::new());
            let chain = std::iter::successors(Some(buffer.host), |it| it.view_source());
            views.extend(chain.take_while(|&it| it != root).filter_map(Value::producer));
            views.reverse();
            // A kernel takes a `memref.view` to be aligned, which only a copy of its own makes it.
            let is_simple = |op: &Op| op.is_effect_free() && op.name() != "memref.view";
            if is_plain(root) && !sharing.is_reachable(root) && views.iter().all(is_simple) {
                uses.push((
                    root,
                    Use { launch, places: buffer.places, views, writes: buffer.is_written },
                ));
            }
        }
    }
    let (roots, uses) =
        (uses.iter().map(|it| it.0).unique().collect_vec(), uses.into_iter().into_group_map());
    for root in roots {
        let home = root.producer().map(Op::block);
        let homes = home
            .map_or_else(|| root.argument_of().map(Op::blocks).unwrap_or_default(), |it| vec![it]);
        let keeper = Keeper { root, uses: &uses[&root], sharing: &sharing };
        homes.into_iter().for_each(|block| keeper.visit(block));
    }
    Ok(())
}

struct Keeper<'a> {
    root: Value,
    uses: &'a [Use],
    sharing: &'a Sharing,
}

fn is_loop(op: Op) -> bool {
    matches!(op.name(), "scf.for" | "scf.while" | "affine.for")
}

impl Keeper<'_> {
    fn visit(&self, block: Block) {
        let held = self.uses.iter().filter_map(|it| Some((it.launch.holder_in(block)?, it)));
        let mut held = held.into_group_map();
        let first = held.keys().copied().reduce(|x, y| if x.is_before(y) { x } else { y });
        let mut stretch = Vec::new();
        for op in std::iter::successors(first, |it| it.next()) {
            let own = held.remove(&op).unwrap_or_default();
            if self.is_used_otherwise(op, &own) {
                self.keep(&std::mem::take(&mut stretch));
                op.blocks().into_iter().filter(|_| !own.is_empty()).for_each(|it| self.visit(it));
            } else {
                stretch.extend(own.into_iter().map(|it| (op, it)));
            }
            if held.is_empty() {
                break;
            }
        }
        self.keep(&stretch);
    }

    /// Whether an op may reach the buffer by any other way than these.
    fn is_used_otherwise(&self, op: Op, own: &[&Use]) -> bool {
        let meets = |it: Value| !it.r#type().is_buffer() || self.sharing.may_share(it, self.root);
        let launches = op.find_all(LAUNCH);
        let passes_another = |&launch: &Op| {
            let is_own = |at| own.iter().any(|it| it.launch == launch && it.places.contains(&at));
            let mut operands = launch.operands().into_iter().enumerate();
            !launch.results().is_empty()
                || operands.any(|(at, it)| it.r#type().is_buffer() && !is_own(at) && meets(it))
        };
        let effects = op.effects_but(|it| launches.contains(&it));
        launches.iter().any(passes_another)
            || effects.is_none_or(|all| {
                all.iter().any(|it| it.access != Access::Allocate && it.value.is_none_or(meets))
            })
    }

    /// Each use comes with the op that holds it, and no other op between those touches the buffer.
    fn keep(&self, stretch: &[(Op, &Use)]) {
        let Some((&(first, _), &(last, _))) = stretch.first().zip(stretch.last()) else { return };
        let repeats = stretch.iter().any(|&(holder, it)| {
            it.launch != holder
                && it.launch.ancestors().take_while(|&it| it != holder).chain([holder]).any(is_loop)
        });
        let is_dead = self.is_dead_after(last);
        // In a loop, a slice for each turn must not cost a copy of the whole.
        let is_whole = |it: &Use| it.views.iter().all(|op| op.name() != "memref.subview");
        let is_cheap = stretch.iter().any(|it| is_whole(it.1)) || !first.ancestors().any(is_loop);
        if !(is_cheap && (first != last || repeats || is_dead)) {
            return;
        }
        let (b, is_blank) = (Builder::before(first), is_blank(self.root, first));
        let after =
            Builder::before(last.next().expect("a launch ends no block")).located(last.location());
        let device = allocate_like(b, self.root);
        if !is_blank {
            copy(b, device, self.root);
        }
        for (_, Use { launch, places, views, .. }) in stretch {
            let mut mapping = Mapping::default();
            mapping.insert(self.root, device);
            views.iter().for_each(|&view| _ = Builder::before(*launch).copy(view, &mut mapping));
            places.iter().for_each(|&at| launch.set_operand(at, mapping.get(launch.operand(at))));
        }
        if !is_dead && stretch.iter().any(|it| it.1.writes) {
            copy(after, self.root, device);
        }
        after.op("gpu.dealloc", &[device], &[]).build();
    }

    fn is_dead_after(&self, last: Op) -> bool {
        let is_new = |op: Op| op.name() == "memref.alloc" && op.block() == last.block();
        let is_blind = |user: Op, view: Value| {
            let is_past =
                user.holder_in(last.block()).is_some_and(|it| it == last || it.is_before(last));
            match user.name() {
                "memref.dealloc" => true,
                LAUNCH => is_past,
                _ => !user.may_keep(view) && (is_past || user.is_effect_free()),
            }
        };
        let mut views = self.root.derived().into_iter();
        self.root.producer().is_some_and(is_new)
            && views.all(|view| view.users().into_iter().all(|user| is_blind(user, view)))
    }
}
