//! The rows of the table, and which of them a filter keeps.

use lowerdeck_api::{ElemType, Kernel, Target, TypePair};

#[derive(Clone, PartialEq)]
pub struct Row {
    pub kernel: &'static Kernel,
    /// For a kernel whose input type does not decide its output type: it has a row for each.
    pub output: Option<ElemType>,
}

impl Row {
    pub fn all_of(kernel: &'static Kernel) -> Vec<Self> {
        let outputs_of = |elem| kernel.types.iter().filter(|it| it.elem_type == elem).count();
        if ElemType::all().all(|elem| outputs_of(elem) <= 1) {
            return vec![Self { kernel, output: None }];
        }
        let rows = ElemType::all().map(|output| Self { kernel, output: Some(output) });
        rows.filter(|row| row.pairs().next().is_some()).collect()
    }

    pub fn pairs(&self) -> impl Iterator<Item = TypePair> {
        let pairs = self.kernel.types.iter().copied();
        pairs.filter(|pair| self.output.is_none_or(|output| pair.output_type == output))
    }

    pub fn title(&self) -> String {
        let name = &self.kernel.name;
        self.output.map_or_else(|| name.clone(), |output| format!("{name} to {output}"))
    }

    /// The playground's address for one cell.
    pub fn address(&self, elem: ElemType, target: Target) -> String {
        let output = self.output.map(|it| format!("&output_type={it}")).unwrap_or_default();
        let target = if target == Target::Gpu { "&target=gpu" } else { "" };
        format!("./?kernel={}&elem_type={elem}{output}{target}", self.kernel.name)
    }

    /// Every word must be a type that the row takes or gives, the start of one, or a part of its
    /// name or its op. Letter case and punctuation do not count.
    pub fn matches(&self, filter: &str) -> bool {
        let bare = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let names = format!("{} tf{}", bare(&self.kernel.name), bare(&self.kernel.op));
        let types = || self.pairs().flat_map(|pair| [pair.elem_type, pair.output_type]);
        let filter = filter.replace(".mlir.tmpl", "");
        let mut words = filter.split([' ', ',']).filter(|it| *it != "to" || self.output.is_none());
        words.all(|word| match word.to_lowercase().parse::<ElemType>() {
            Ok(elem) => types().any(|it| it == elem),
            Err(_) => {
                names.contains(&bare(word))
                    || types().any(|it| bare(it.name()).starts_with(&bare(word)))
            }
        })
    }
}
