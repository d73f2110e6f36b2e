//! The viewer's keys, which work anywhere on its page.

use super::{Viewer, find};
use crate::site::{is_command, is_within};
use leptos::{ev, prelude::*};
use lowerdeck_model::trace::{Look, Toggle};

/// Where keys are text, or have a meaning of their own.
const FIELDS: &str = "input:not([type=checkbox]), textarea, select, .editor, .cm-panel";
/// These scroll with the arrows.
const OWN_ARROWS: &str =
    ".run, .problems, .pass-editor, .comparison, .candidates, .link-facts, .again, [popover]";

/// For as long as the calling view lives. `own` gives whether a plain key is one of the frame's.
pub fn listen(viewer: Viewer, own: impl Fn(&str) -> bool + 'static) {
    let flip = move |toggle| viewer.look(Look::Flip(toggle));
    let listener = window_event_listener(ev::keydown, move |event| {
        let within = |selector| is_within(&event, selector);
        match &*event.key() {
            _ if is_command(&event) || within(FIELDS) => return,
            "[" => viewer.step_by(-1),
            "]" => viewer.step_by(1),
            _ if event.default_prevented() || event.alt_key() => return,
            "ArrowUp" | "ArrowLeft" if !within(OWN_ARROWS) => viewer.step_by(-1),
            "ArrowDown" | "ArrowRight" if !within(OWN_ARROWS) => viewer.step_by(1),
            "Home" if within(".passes") => viewer.step_by(isize::MIN),
            "End" if within(".passes") => viewer.step_by(isize::MAX),
            "d" => flip(Toggle::Diff),
            "s" => flip(Toggle::SideBySide),
            "u" => flip(Toggle::Unchanged),
            "w" => flip(Toggle::Wrap),
            "f" => find::focus(),
            key if own(key) => {}
            "Escape" if !within("[popover]") => return viewer.look(Look::ChooseNothing),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(|| listener.remove());
}
