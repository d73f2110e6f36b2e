//! Writes a schedule as a transform script, and puts that in the module.

use super::{named, size::Size};
use lowerdeck_mlir::{
    Builder, Failure, Location, Mapping, Module, Op, Symbols, attr, context, string_attr,
};

const MAIN: &str = "__transform_main";

const HEAD: &str = "\
!op = !transform.any_op
!size = !transform.param<i64>

transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
";

/// The script that a pass has just made, with its names and its comments. Only a location can
/// hold that without being printed.
pub fn text_in(module: Op) -> Option<String> {
    let at = Some(Symbols::of(module).get(MAIN)?.location()).filter(|at| at.is_name())?;
    Some(at.name_value().as_string_ref().as_str().ok()?.to_owned())
}

/// What a script calls a named op. The source may have named it itself.
pub fn name(op: Op) -> String {
    named::name_of(op).unwrap_or_default().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}

#[derive(Default)]
pub struct Script {
    names: Vec<String>,
    sizes: String,
    steps: String,
    /// What follows the last step.
    pub ending: &'static str,
}

impl Script {
    /// Gives its handle.
    pub fn size(&mut self, name: String, number: i64, meaning: &str) -> String {
        self.sizes +=
            &format!("  // {meaning}\n  %{name} = transform.param.constant {number} -> !size\n");
        self.names.push(name.clone());
        format!("%{name}")
    }

    pub fn heading(&mut self, text: &str) {
        self.steps += &format!("\n  // {text}\n");
    }

    pub fn step(&mut self, text: &str) {
        self.steps += &format!("  {text}\n");
    }

    /// Finds the op of this name, as `%NAME`, and notes its sizes on it.
    pub fn annotate(&mut self, name: &str, sizes: &[(Size, i64)]) {
        self.step(&format!(
            "%{name} = transform.structured.match attributes {{{} = \"{name}\"}} in %root\n      \
             : (!op) -> !op",
            named::NAME
        ));
        for &(size, number) in sizes {
            let handle = self.size(format!("{name}.{}", size.name()), number, size.meaning);
            let attribute = size.attribute;
            self.step(&format!(
                "transform.annotate %{name} \"{attribute}\" = {handle} : !op, !size"
            ));
        }
    }

    /// One with no sizes is left out.
    pub fn put_in(self, module: Op) -> Result<(), Failure> {
        let Self { names, sizes, steps, ending } = self;
        if names.is_empty() {
            return Ok(());
        }
        if Symbols::of(module).get(MAIN).is_some() {
            return Err(Failure::at(
                module,
                format!("The module has a script already, `@{MAIN}`."),
            ));
        }
        let text = format!("{HEAD}{sizes}{steps}{ending}  transform.yield\n}}\n");
        let parsed = Module::parse(&text, "schedule", None).ok_or_else(|| {
            Failure::at(module, "Each `kernel.name` must be a word that no other op has.")
        })?;
        let b = Builder::at_end(module.body(), module.location());
        let main = b.copy(parsed.root().body().ops()[0], &mut Mapping::default());
        for (size, name) in main.find_all("transform.param.constant").into_iter().zip(&names) {
            size.set_attribute("name", string_attr(name));
        }
        main.set_location(Location::name(context(), &text, b.location));
        module.set_attribute("transform.with_named_sequence", attr("unit"));
        Ok(())
    }
}
