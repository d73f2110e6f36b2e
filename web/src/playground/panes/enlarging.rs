//! Takes the server's offer of larger inputs.

use crate::playground::work::Playground;
use lowerdeck_api::study::LargerInputs;
use lowerdeck_model::playground::Action;

pub fn enlarge(page: Playground, LargerInputs(inputs): &LargerInputs) {
    let texts = inputs.iter().map(|input| (input.index, input.text.clone()));
    page.act_and_run(Action::SetInputs(texts.collect()));
}
