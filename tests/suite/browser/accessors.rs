//! Every op's accessors lead to their words in TableGen, and back.

use super::Browse;
use crate::server::Server;
use itertools::Itertools;
use lowerdeck_api::browser::{Mark, Member, OutlineItem, Pairing, RecordList, RecordPage};

fn joins(pairing: &Pairing, member: &Member) -> bool {
    let has = |marks: &[Mark], file: &str, line| {
        marks.iter().any(|it| it.file == file && it.line == line)
    };
    pairing.pairs.iter().any(|pair| {
        pair.label == member.cause_label
            && has(&pair.sources, &member.cause.file, member.cause.line)
            && has(&pair.generated, &member.file, member.line)
    })
}

#[test]
fn each_is_paired_both_ways() {
    let (server, mut count) = (Server::start(), 0);
    for op in server.ask::<RecordList>("ops").entries {
        let page: RecordPage = server.ask(&op.page);
        let accessors = page
            .members
            .iter()
            .filter(|it| it.what == "accessor" && it.class == page.generated[0].name);
        let accessors = accessors.collect_vec();
        let Some(first) = accessors.first() else { continue };
        let from_header: Pairing = server.ask(&format!("pairs/{}?line={}", first.file, first.line));
        let Member { cause, .. } = first;
        let from_td: Pairing =
            server.ask(&format!("pairs/{}?line={}&of={}", cause.file, cause.line, page.record));
        for member in accessors {
            assert!(
                joins(&from_header, member) && joins(&from_td, member),
                "{} {}",
                op.name,
                member.name
            );
            count += 1;
        }
    }
    assert!(count > 10_000, "{count}");
}

#[test]
fn a_line_of_a_class_is_paired_with_its_heirs() {
    let server = Server::start();
    let page: RecordPage = server.ask("ops/arith.addi");
    let lhs = page.members.iter().find(|it| it.name == "getLhs").unwrap();
    assert!(joins(&server.ask(&format!("pairs/{}?line={}", lhs.cause.file, lhs.cause.line)), lhs));
}

#[test]
fn the_outlines_filter_covers_a_whole_file() {
    let route = "outline/mlir/Dialect/LLVMIR/LLVMOps.h.inc?q=getcallee";
    let found: Vec<OutlineItem> = Server::start().ask(route);
    assert!(found.iter().any(|it| it.name == "InvokeOp::getCallee"), "{found:?}");
}
