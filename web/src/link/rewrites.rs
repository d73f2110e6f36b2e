//! The author's own patterns or script, to read beside the step that they made.

use super::reader::Reader;
use crate::{
    code::syntax_of,
    controls::{CopyButton, IrView, Light, Lights, Shown},
};
use leptos::prelude::*;
use lowerdeck_api::{RewriteLanguage, Rewrites};
use lowerdeck_listing::Side;
use lowerdeck_model::visit::Visit;
use std::sync::Arc;

pub fn rewrites(reader: Reader, rewrites: &Rewrites) -> AnyView {
    let text: Arc<str> = rewrites.text.replace("\r\n", "\n").trim_end().into();
    let syntax = syntax_of(rewrites.language);
    let shown = Some(Shown { name: String::new(), text, syntax, diff: None });
    let lights = Memo::new(move |_| {
        let sight = reader.rewrites_line.get();
        let lit = sight.map(|line| Light { side: Side::New, line, bytes: None, class: "related" });
        Lights { lit: lit.into_iter().collect(), sight }
    });
    let language = match rewrites.language {
        RewriteLanguage::Pdll => "PDLL patterns",
        RewriteLanguage::Transform => "A transform script",
    };
    let step = reader.link().trace.steps.iter().position(|step| step.name == Rewrites::PASS);
    let to_step = step.map(|step| {
        let go = move |_| reader.go(Visit::New, |it| it.go_to_change(reader.compiled().key(step)));
        view! { <button class="quiet" on:click=go>"What they changed"</button> }
    });
    let saved = rewrites.text.clone();
    view! {
        <p class="caption">
            <span class="remark">{language}</span>
            {to_step}
            <CopyButton what="the rewrites" text=move || saved.clone() />
        </p>
        <IrView label="Rewrites" shown=Signal::stored(shown) side_by_side=false wrap=true lights />
    }
    .into_any()
}
