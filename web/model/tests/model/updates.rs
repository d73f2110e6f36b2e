//! Each action, by the address that it leads to.

use crate::samples::{CATALOG, example, kernel, paste};
use lowerdeck_api::{ElemType, Fix, Language, OptFlags, Target};
use lowerdeck_listing::pipeline;
use lowerdeck_model::{
    playground::{
        Action::{self, *},
        Log, Then, address, fields,
    },
    trace::{self, Toggle},
    visit::Visit,
};

/// Compares the queries, and leaves out the packed texts.
#[track_caller]
fn check(before: &str, action: Action, after: &str, visit: Visit) {
    let (state, how) = address::read(before, &CATALOG).state.after(action, &CATALOG);
    let address = address::write(&state, Some(&CATALOG));
    let query = form_urlencoded::parse(address[1..].split('#').next().unwrap().as_bytes());
    let query: Vec<_> = query.map(|(key, value)| format!("{key}={value}")).collect();
    assert_eq!((&*query.join("&"), how), (after, visit));
}

#[test]
fn leafing_through_kernels_stays_on_the_step_and_the_type() {
    let before = "kernel=cast&elem_type=f64&target=gpu&step=cse&diff=1&follow=x&in1=5";
    check(
        before,
        kernel("abs"),
        "kernel=abs&elem_type=f64&target=gpu&step=cse&diff=1",
        Visit::Open,
    );
    check("kernel=abs&elem_type=f64", kernel("not"), "kernel=not", Visit::Open);
    check("example=matmul", kernel("abs"), "kernel=abs", Visit::Open);
}

#[test]
fn a_paste_keeps_the_options_but_for_an_example_s() {
    check("example=tiling&fast_math=1&wrap=1", paste("a"), "wrap=1&fast_math=1", Visit::Open);
    check("example=tiling&pipeline=cse&part=2", paste("a"), "pipeline=cse", Visit::Open);
    let graph = "language=graphdef&step=import-graphdef&view=graph";
    check("kernel=abs", OpenText(Language::Graphdef, "node {}".into()), graph, Visit::Open);
}

#[test]
fn a_comparison_outlasts_another_program_but_not_a_log() {
    let before = "kernel=abs&view=compare#with=kernel%3Dnot";
    let state = address::read(before, &CATALOG).state;
    assert_eq!(state.after(example("gelu"), &CATALOG).0.baseline, state.baseline);
    check(before, Swap, "kernel=not&view=compare", Visit::New);
    let log = Log { id: Some("7".into()), name: "a.log".into() };
    check(before, OpenLog(log, "cse".into()), "log=7&name=a.log&step=cse", Visit::Open);
}

#[test]
fn continuing_drops_what_has_been_done_to_the_text() {
    let before = "kernel=abs&elem_type=f64&rewrites=pdll&diff=1&wide=1&in1=5";
    check(
        before,
        Continue("a".into(), Some("cse".into())),
        "pipeline=cse&step=parse&in1=5",
        Visit::Open,
    );
    check("log=7&name=a.log", Continue("a".into(), None), "step=parse", Visit::Open);
}

#[test]
fn a_chosen_op_goes_with_its_program() {
    let before = "kernel=abs&op=cse:2&value=cse:2:%250";
    check(before, FlipGeneric, "kernel=abs&generic=1", Visit::New);
    check(
        before,
        TypeInput(0, "5".into()),
        "kernel=abs&op=cse:2&value=cse:2:%0&in1=5",
        Visit::Typing,
    );
}

#[test]
fn options_that_no_longer_fit_go() {
    check(
        "kernel=abs&target=gpu&simulate=1&tile_size=8",
        PickTarget(Target::Cpu),
        "kernel=abs",
        Visit::New,
    );
    let pick = || PickElemType(Some(ElemType::F64));
    check("kernel=cast&output_type=f64", pick(), "kernel=cast&elem_type=f64", Visit::New);
    check(
        "kernel=cast&output_type=i32",
        pick(),
        "kernel=cast&elem_type=f64&output_type=i32",
        Visit::New,
    );
    check("kernel=abs&in1=5", PickEntry("f".into()), "kernel=abs&entry=f", Visit::New);
}

#[test]
fn a_wrong_value_changes_nothing() {
    let field = fields::named("opt_level");
    assert_eq!(field.fault_in("9").unwrap(), "a whole number from 0 to 3");
    check("kernel=abs&opt_level=1", Set(field, "9".into()), "kernel=abs&opt_level=1", Visit::New);
}

#[test]
fn a_fix_sets_only_what_it_names() {
    let fix = Fix { pipeline: Some("auto".into()), part: Some(2), ..Fix::default() };
    check(
        "kernel=abs&pipeline=cse&simulate=1",
        Mend(fix.into()),
        "kernel=abs&simulate=1&part=2",
        Visit::New,
    );
}

#[test]
fn an_edit_of_the_passes_moves_flags_to_the_options() {
    let passes = pipeline::read("builtin.module(cse,sccp,cse)").unwrap();
    let flags = Some(OptFlags { allow_unregistered: true, ..OptFlags::default() });
    let after = format!(
        "kernel=abs&pipeline={}&step=cse.2&diff=1&allow_unregistered=1",
        pipeline::write(&passes)
    );
    check(
        "kernel=abs&view=candidates",
        EditPasses(passes, flags, Then::ShowChange(2)),
        &after,
        Visit::Edit,
    );
}

#[test]
fn two_listings_take_the_room_of_the_source() {
    let flip = || Look(trace::Look::Flip(Toggle::SideBySide));
    check("kernel=abs", flip(), "kernel=abs&diff=1&split=1&wide=1", Visit::New);
    check("kernel=abs&diff=1&split=1&wide=1", flip(), "kernel=abs&diff=1", Visit::New);
}
