//! The hover card of a name in a file.

use crate::{
    Index,
    cpp::Declared,
    lines::Target,
    pairing::signature,
    records::Id,
    text::{comment_above, cut, one_line},
};
use lowerdeck_api::browser::{Kind, Place, SymbolCard};

impl Index {
    pub(crate) fn target_at(&self, path: &str, line: u32, column: u32) -> Option<Target<'_>> {
        let text = self.text(self.path(path)?)?;
        let offset = text.offset_of(line, column)?;
        self.words(&text, line, line).into_iter().find(|word| word.range.contains(&offset))?.target
    }

    pub fn symbol_card(&self, path: &str, line: u32, column: u32) -> Option<SymbolCard> {
        match self.target_at(path, line, column)? {
            Target::Cpp(declared) => self.cpp_card(declared),
            Target::Record(id) => self.record_card(id),
            Target::File(path) => Some(SymbolCard {
                name: path.to_owned(),
                kind: Kind::File,
                definition: Place { file: path.to_owned(), line: 1 },
                ..SymbolCard::default()
            }),
        }
    }

    fn cpp_card(&self, declared: &Declared) -> Option<SymbolCard> {
        let text = self.text(self.symbols.path(declared))?;
        let definition = self.symbols.place(declared);
        let others = self.symbols.declarations(declared.symbol).map(|it| self.symbols.place(it));
        let mut card = SymbolCard {
            name: self.symbols.full_name(declared.symbol),
            kind: declared.kind,
            signature: match declared.kind {
                Kind::Macro => cut(&one_line(text.lines(declared.line, declared.end)), 300),
                _ => cut(&signature(&text, declared.line), 1000),
            },
            comment: cut(&comment_above(&text, declared.line), 1500),
            others: others.filter(|other| *other != definition).take(40).collect(),
            definition,
            ..SymbolCard::default()
        };
        if let Some(id) = self.origin(declared) {
            let (head, detail) = (self.records.head(id), self.records.detail(id));
            let generation = self.generation((head, &detail), &text.path);
            let member = generation.members.iter().find(|it| it.mark.place() == card.definition);
            let cause = member.and_then(|member| member.cause?.marks.first());
            let is_generated = text.path.ends_with(".inc");
            card.cause = is_generated.then(|| cause.unwrap_or(&detail.mark).place());
            card.record = Some(self.records.link(id));
            if card.comment.is_empty() && declared.kind == Kind::Class {
                card.comment.clone_from(&head.summary);
            }
        }
        Some(card)
    }

    fn record_card(&self, id: Id) -> Option<SymbolCard> {
        let head = self.records.head(id);
        let syntax = self.syntax(&head.definition.file)?;
        let item = syntax.item_at(syntax.token_at(syntax.text.start_of(head.definition.line)))?;
        let tokens =
            item.tokens.clone().take_while(|&it| !matches!(syntax.spelling(it), "{" | ";"));
        let tokens = item.tokens.start..item.tokens.start + tokens.count();
        Some(SymbolCard {
            name: head.record.clone(),
            kind: head.kind,
            signature: cut(&one_line(&syntax.text.all[syntax.bytes_of(&tokens)]), 600),
            comment: head.summary.clone(),
            definition: head.definition.clone(),
            record: Some(self.records.link(id)),
            ..SymbolCard::default()
        })
    }
}
