//! Reads an example or an exercise: its settings, and the code, stops and hint that follow them.

use crate::{
    exercise::{Demands, Exercise, ROLES},
    fault::{Cause, Fault},
    markdown::{self, Kind, Node},
    program::Program,
    settings::Settings,
    tour::{Example, Stop},
};
use itertools::Itertools;
use lowerdeck_api::lesson::{self, Block, Code};
use std::{iter::Peekable, vec};

pub struct Reader<'a> {
    pub nodes: Peekable<vec::IntoIter<Node<'a>>>,
    /// The example before, whose source and settings a later one may go on with.
    earlier: Option<(Program, Settings)>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { nodes: markdown::nodes(text).into_iter().peekable(), earlier: None }
    }

    pub fn example(&mut self, fence: &Node) -> Result<Example, Fault> {
        let written = self.settings(fence)?;
        let mut settings = written.clone();
        let fails = settings.take("fails")?;
        let gains = settings.take::<bool>("gain")?;
        let before = self.earlier.as_ref().filter(|_| gains).map(|it| it.0.clone());
        let codes = self.codes(&[])?;
        let program = self.program(fence, settings, codes.iter().map(|it| &it.1))?;
        self.earlier = Some((program.clone(), written));
        Ok(Example { program, before, fails, stops: self.stops()? })
    }

    /// Also gives what the page shows: the code that an answer cannot change, and the exercise.
    pub fn exercise(
        &mut self,
        fence: &Node,
        number: usize,
    ) -> Result<(Exercise, Vec<Block>), Fault> {
        let mut settings = self.settings(fence)?;
        let demands = Demands::of(&mut settings)?;
        let mut codes = self.codes(&ROLES)?.into_iter().into_group_map();
        let given = codes.remove("").unwrap_or_default();
        let [Some(start), Some(solution)] = ROLES.map(|it| codes.remove(it)?.pop()) else {
            return Err(Fault::at(fence.line, Cause::NoStartOrSolution));
        };
        if start.notation != solution.notation {
            return Err(Fault::at(fence.line, Cause::TwoLanguages));
        }
        let program = self.program(fence, settings, given.iter().chain([&start]))?;
        let exercise = Exercise {
            solution: program.clone().with(&solution),
            start: program,
            notation: start.notation,
            demands,
            stops: self.stops()?,
        };
        let (hint, stops) = (self.hint().unwrap_or_default(), Stop::sentences(&exercise.stops));
        let shown = Block::Exercise(lesson::Exercise { number, start, solution, hint, stops });
        Ok((exercise, given.into_iter().map(Block::Code).chain([shown]).collect()))
    }

    fn settings(&self, fence: &Node) -> Result<Settings, Fault> {
        Settings::of(fence, self.earlier.as_ref().map(|it| &it.1))
    }

    fn program<'c>(
        &self,
        fence: &Node,
        settings: Settings,
        codes: impl Iterator<Item = &'c Code>,
    ) -> Result<Program, Fault> {
        let program = codes.fold(Program::of(settings)?, Program::with);
        let earlier = self.earlier.as_ref().map(|it| &it.0);
        program.completed(earlier).map_err(|cause| Fault::at(fence.line, cause))
    }

    /// The blocks of code that come next, each with its role if it has one.
    fn codes(&mut self, roles: &[&str]) -> Result<Vec<(String, Code)>, Fault> {
        let is_code = |node: &Node| {
            matches!(node.kind, Kind::Fence(_))
                && !matches!(node.words()[..], ["example" | "exercise", ..])
        };
        let mut codes = Vec::new();
        while let Some(node) = self.nodes.next_if(is_code) {
            let code = node.code().filter(|code| Program::takes(code.notation));
            let code = code.ok_or(Fault::at(node.line, Cause::NoLanguage))?;
            let role = node.words().get(1).copied().unwrap_or_default();
            if !role.is_empty() && !roles.contains(&role) {
                return Err(Fault::at(node.line, Cause::UnknownRole { role: role.into() }));
            }
            codes.push((role.to_owned(), code));
        }
        Ok(codes)
    }

    fn stops(&mut self) -> Result<Vec<Stop>, Fault> {
        match self.nodes.next_if(|node| matches!(node.kind, Kind::List(_))) {
            Some(Node { kind: Kind::List(items), .. }) => {
                items.into_iter().map(|(line, item)| Stop::parse(line, item)).collect()
            }
            _ => Ok(Stop::by_default()),
        }
    }

    fn hint(&mut self) -> Option<String> {
        let quote = self.nodes.next_if(|node| matches!(node.kind, Kind::Quote))?;
        let lines = quote.source.lines().map(|line| line.trim_start().trim_start_matches('>'));
        Some(markdown::html(&lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).join("\n")))
    }
}
