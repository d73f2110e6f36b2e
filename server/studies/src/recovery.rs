//! Gets back the elements of which a trace has only a summary, by running its request again.

use crate::{agreement, runner::Runner, side::Side};
use lowerdeck_api::{
    Run, Tensor,
    agreement::{Agreement, Tolerance},
};
use tokio::task::block_in_place;

/// The run with the elements that it lacks. A second run need not give what the first gave, so a
/// tensor is taken from it only if it has the digest of the first.
pub async fn recover<R: Runner>(side: Side<'_>, runner: &R) -> Result<Run, R::Error> {
    let mut run = side.run.clone();
    if run.tensors().all(Tensor::is_complete) {
        return Ok(run);
    }
    let mut request = side.request.clone();
    let call = request.run.get_or_insert_default();
    (call.whole_outputs, call.repeat) = (true, None);
    let Some(again) = runner.execute(request).await?.run else { return Ok(run) };
    for (cut, whole) in run.tensors_mut().zip(again.tensors()) {
        if cut.digest().is_some() && cut.digest() == block_in_place(|| whole.abridged()).digest() {
            cut.first.clone_from(&whole.data);
            cut.first_strings.clone_from(&whole.strings);
        }
    }
    Ok(run)
}

/// As [`agreement::of`], but runs a side again if the answer hangs on elements that it lacks.
pub async fn agreement_in_full<R: Runner>(
    [a, b]: [Side<'_>; 2],
    tolerance: Tolerance,
    runner: &R,
) -> Result<Agreement, R::Error> {
    let at_hand = block_in_place(|| agreement::of([a, b], tolerance));
    let is_partial =
        at_hand.findings.iter().flat_map(|it| &it.tally).any(|tally| tally.seen < tally.count);
    let is_recoverable = |tensor: &Tensor| tensor.is_complete() || tensor.digest().is_some();
    if !(is_partial && a.run.tensors().all(is_recoverable) && b.run.tensors().all(is_recoverable)) {
        return Ok(at_hand);
    }
    let (of_a, of_b) = (recover(a, runner).await?, recover(b, runner).await?);
    let sides = [Side { run: &of_a, ..a }, Side { run: &of_b, ..b }];
    Ok(block_in_place(|| agreement::of(sides, tolerance)))
}
