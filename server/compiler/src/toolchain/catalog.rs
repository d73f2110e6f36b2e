//! Every pass with its options, for people to choose from.

use super::{explanations, nearest, registry};
use lowerdeck_api::{PassInfo, PassList, PassOption, Rewrites};
use lowerdeck_mlir::{NativePass, Pass, survive, upstream::print_pass_help};
use lowerdeck_text::{pipeline::Entry, words::regex};

/// Each pass's name and summary.
pub fn pass_summaries() -> Vec<(String, String)> {
    registry::names()
        .map(|name| (name.into(), registry::summary(name).unwrap_or_default().into()))
        .collect()
}

fn own_passes() -> Vec<PassInfo> {
    let own = |pass: &Pass| PassInfo {
        name: pass.name.into(),
        summary: pass.summary.into(),
        own: !pass.name.starts_with("test-"),
        options: (pass.options.iter())
            .map(|&(name, default, description)| PassOption {
                name: name.into(),
                kind: if default.parse::<u64>().is_ok() { "uint" } else { "string" }.into(),
                description: description.into(),
                default: default.into(),
                choices: Vec::new(),
            })
            .collect(),
        ..PassInfo::default()
    };
    registry::own_passes().map(own).collect()
}

/// Upstream's options have only their defaults here. MLIR prints the rest to standard output.
pub fn list() -> PassList {
    let (own, setting) = (own_passes(), regex(r"([\w-]+)=(\{[^}]*\}|[^\s}]*)"));
    let upstream = |name: &str| {
        print_pass_help(name);
        let built = NativePass::build(&[], name, "").unwrap_or_default();
        // For an enum option that its pass gives no default, MLIR prints junk or crashes.
        let text = if let [pass] = &built[..] { survive(|| pass.text()) } else { None };
        let text = text.unwrap_or_default();
        let options = setting.captures_iter(&text).map(|found| PassOption {
            name: found[1].into(),
            default: found[2].into(),
            ..PassOption::default()
        });
        PassInfo {
            name: name.into(),
            summary: registry::summary(name).unwrap_or_default().into(),
            anchor: nearest(&Entry::named(name)).pop().and_then(|mut it| it.path.pop()),
            is_pipeline: built.len() != 1 && name != Rewrites::PASS,
            own: name == Rewrites::PASS,
            options: options.collect(),
            ..PassInfo::default()
        }
    };
    let info =
        |name| own.iter().find(|it| it.name == name).cloned().unwrap_or_else(|| upstream(name));
    let explained = |name| PassInfo {
        explanation: explanations().explanation(name).unwrap_or_default().into(),
        ..info(name)
    };
    let other_steps = explanations().other_steps.clone();
    PassList { passes: registry::names().map(explained).collect(), other_steps }
}

/// Fills in upstream's options from what [`list`] printed.
pub fn describe_options(list: &mut PassList, help: &str) {
    let row = regex(r"^( +)(?:--?|(=))([^\s=]+)(?:=<([^>]*)>)?\s*-\s+(.*)$");
    let (mut pass, mut defaults) = (None::<&mut PassInfo>, Vec::new());
    for found in help.lines().filter_map(|line| row.captures(line)) {
        let name = &found[3];
        if found[1].len() <= 2 {
            pass = list.passes.iter_mut().find(|pass| pass.name == name);
            defaults = pass.as_mut().map_or(Vec::new(), |pass| std::mem::take(&mut pass.options));
            continue;
        }
        let Some(options) = pass.as_mut().map(|pass| &mut pass.options) else { continue };
        if found.get(2).is_some() {
            options.last_mut().into_iter().for_each(|option| option.choices.push(name.into()));
            continue;
        }
        let default = defaults.iter().find(|option: &&PassOption| option.name == name);
        options.push(PassOption {
            name: name.into(),
            kind: found.get(4).map_or("bool", |kind| kind.as_str()).into(),
            description: found[5].trim().into(),
            default: default.map(|option| option.default.clone()).unwrap_or_default(),
            choices: Vec::new(),
        });
    }
    let options = list.passes.iter_mut().flat_map(|pass| &mut pass.options);
    let junk = options.filter(|it| !it.choices.is_empty() && !it.choices.contains(&it.default));
    junk.for_each(|option| option.default.clear());
}
