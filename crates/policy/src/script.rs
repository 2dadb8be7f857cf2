//! Lists what a shell script would start and write, in order, through all of its nesting.

use std::collections::HashMap;

use brush_parser::ast::{
    self, AssignmentName, AssignmentValue, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound,
    ExtendedTestExpr as Test, IoFileRedirectKind as Kind, IoFileRedirectTarget as Target, IoRedirect,
};

use crate::PolicyResult;
use crate::messages::Denial;
use crate::syntax::Parser;
use crate::word::{self, Quoting, UNKNOWN, Word, WordPart};
use crate::wrapper::{self, Wrapped};

const MAX_DEPTH: usize = 24;
const PROCESS_FINDERS: [&str; 7] = ["fuser", "lsof", "netstat", "pgrep", "pidof", "ps", "ss"];

pub enum Effect {
    /// `program` is a base name. `by_name`: its arguments or stdin come from a process finder, such as `pgrep`.
    Start {
        program: String,
        args: Vec<Word>,
        by_name: bool,
    },
    Write {
        path: String,
    },
}

pub fn effects(script: &str) -> PolicyResult<Vec<Effect>> {
    let mut walk = ScriptWalker::default();
    walk.script(script)?;
    Ok(walk.effects)
}

#[derive(Default)]
struct ScriptWalker {
    parser: Parser,
    effects: Vec<Effect>,
    variables: HashMap<String, Word>,
    depth: usize,
    /// Counts uses of a process finder's output. If it rises across a word or a pipe, that value may hold process ids.
    finder_uses: usize,
    /// The current command's stdin comes from a process finder.
    stdin_from_finder: bool,
    /// The text on the current command's stdin, if known.
    input: Option<String>,
}

impl ScriptWalker {
    fn script(&mut self, text: &str) -> PolicyResult {
        let program = self.parser.parse(text)?;
        self.program(&program)
    }

    fn program(&mut self, program: &ast::Program) -> PolicyResult {
        self.nested(|walk| program.complete_commands.iter().try_for_each(|list| walk.list(list)))
    }

    fn nested(&mut self, walk: impl FnOnce(&mut Self) -> PolicyResult) -> PolicyResult {
        if self.depth == MAX_DEPTH {
            return Err(Denial::TooComplex);
        }
        self.depth += 1;
        walk(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn list(&mut self, list: &ast::CompoundList) -> PolicyResult {
        for (_, pipeline) in list.0.iter().flat_map(|item| &item.0) {
            let finder_uses = self.finder_uses;
            let stdin_from_finder = self.stdin_from_finder;
            for command in &pipeline.seq {
                self.stdin_from_finder |= self.finder_uses > finder_uses;
                self.command(command)?;
            }
            self.stdin_from_finder = stdin_from_finder;
            self.input = None;
        }
        Ok(())
    }

    fn command(&mut self, command: &Command) -> PolicyResult {
        let (compound, redirects) = match command {
            Command::Simple(simple) => return self.simple(simple),
            Command::Compound(compound, redirects) => (Some(compound), redirects),
            Command::Function(function) => (Some(&function.body.0), &function.body.1),
            Command::ExtendedTest(test, redirects) => {
                self.test(&test.expr)?;
                (None, redirects)
            }
        };
        redirects.iter().flat_map(|list| &list.0).try_for_each(|redirect| self.redirect(redirect))?;
        compound.map_or(Ok(()), |compound| self.compound(compound))
    }

    fn compound(&mut self, compound: &Compound) -> PolicyResult {
        match compound {
            Compound::BraceGroup(group) => self.list(&group.list),
            Compound::Subshell(subshell) => self.list(&subshell.list),
            Compound::Coprocess(coprocess) => self.command(&coprocess.body),
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.list(&clause.0)?;
                self.list(&clause.1.list)
            }
            Compound::IfClause(clause) => {
                let elses = clause.elses.iter().flatten().flat_map(|other| other.condition.iter().chain([&other.body]));
                [&clause.condition, &clause.then].into_iter().chain(elses).try_for_each(|list| self.list(list))
            }
            Compound::ForClause(clause) => {
                let value = self.any_of(clause.values.iter().flatten())?;
                self.variables.insert(clause.variable_name.clone(), value);
                self.list(&clause.body.list)
            }
            Compound::CaseClause(clause) => {
                self.any_of(clause.cases.iter().flat_map(|case| &case.patterns).chain([&clause.value]))?;
                clause.cases.iter().filter_map(|case| case.cmd.as_ref()).try_for_each(|list| self.list(list))
            }
            Compound::ArithmeticForClause(clause) => {
                for part in [&clause.initializer, &clause.condition, &clause.updater].into_iter().flatten() {
                    self.expand(&part.value, Quoting::Document)?;
                }
                self.list(&clause.body.list)
            }
            Compound::Arithmetic(arithmetic) => {
                self.expand(&arithmetic.expr.value, Quoting::Document)?;
                // The parser also takes two subshells, `( (a) )`, for arithmetic, where `>` compares and writes
                // nothing.
                if let Ok(program) = self.parser.parse(&arithmetic.expr.value) {
                    let before = self.effects.len();
                    self.program(&program)?;
                    let effects = self.effects.split_off(before);
                    self.effects.extend(effects.into_iter().filter(|effect| matches!(effect, Effect::Start { .. })));
                }
                Ok(())
            }
        }
    }

    fn test(&mut self, test: &Test) -> PolicyResult {
        match test {
            Test::And(left, right) | Test::Or(left, right) => self.test(left).and_then(|()| self.test(right)),
            Test::Not(inner) | Test::Parenthesized(inner) => self.test(inner),
            Test::UnaryTest(_, word) => self.word(word).map(drop),
            Test::BinaryTest(_, left, right) => self.any_of([left, right]).map(drop),
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> PolicyResult {
        let mut words = Vec::new();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            self.item(item)?;
        }
        if let Some(name) = &simple.word_or_name {
            let name = self.word(name)?;
            words.extend(name.text.split_whitespace().map(|text| Word { text: text.into(), from_finder: false }));
        }
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            words.extend(self.item(item)?);
        }
        self.start(&words)
    }

    fn item(&mut self, item: &Item) -> PolicyResult<Option<Word>> {
        match item {
            Item::Word(word) => self.word(word).map(Some),
            Item::IoRedirect(redirect) => self.redirect(redirect).map(|()| None),
            Item::ProcessSubstitution(_, subshell) => {
                self.list(&subshell.list)?;
                Ok(Some(Word { text: UNKNOWN.into(), from_finder: false }))
            }
            Item::AssignmentWord(assignment, _) => {
                let value = match &assignment.value {
                    AssignmentValue::Scalar(word) => self.word(word)?,
                    AssignmentValue::Array(items) => self.any_of(items.iter().map(|(_, word)| word))?,
                };
                let (AssignmentName::VariableName(name) | AssignmentName::ArrayElementName(name, _)) = &assignment.name;
                let word = Word { text: format!("{name}={}", value.text), ..value };
                self.variables.insert(name.clone(), value);
                Ok(Some(word))
            }
        }
    }

    fn redirect(&mut self, redirect: &IoRedirect) -> PolicyResult {
        let finder_uses = self.finder_uses;
        match redirect {
            IoRedirect::File(
                _,
                Kind::Read | Kind::DuplicateInput,
                Target::Filename(word) | Target::Duplicate(word),
            ) => {
                self.word(word)?;
            }
            IoRedirect::File(_, _, Target::Filename(word) | Target::Duplicate(word))
            | IoRedirect::OutputAndError(word, _) => {
                let path = self.word(word)?.text;
                let descriptor = matches!(redirect, IoRedirect::File(_, Kind::DuplicateOutput, _))
                    && path.chars().all(|c| c.is_ascii_digit() || c == '-');
                if !descriptor {
                    self.effects.push(Effect::Write { path });
                }
            }
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, subshell)) => self.list(&subshell.list)?,
            IoRedirect::File(_, _, Target::Fd(_)) => {}
            IoRedirect::HereString(_, word) => self.input = Some(self.word(word)?.text),
            IoRedirect::HereDocument(_, here) if here.requires_expansion => {
                self.input = Some(self.expand(&here.doc.value, Quoting::Document)?.text);
            }
            IoRedirect::HereDocument(_, here) => self.input = Some(here.doc.value.clone()),
        }
        self.stdin_from_finder |= self.finder_uses > finder_uses;
        Ok(())
    }

    fn start(&mut self, words: &[Word]) -> PolicyResult {
        let [name, args @ ..] = words else { return Ok(()) };
        self.parser.charge(args.iter().map(|arg| arg.text.len() + 1).sum())?;
        let program = name.text.rsplit('/').next().unwrap_or_default();
        let by_name = self.stdin_from_finder || args.iter().any(|arg| arg.from_finder);
        self.effects.push(Effect::Start { program: program.into(), args: args.to_vec(), by_name });
        self.finder_uses += usize::from(PROCESS_FINDERS.contains(&program));

        let input = self.input.take();
        let stdin_from_finder = std::mem::replace(&mut self.stdin_from_finder, by_name);
        for inner in wrapper::inner(program, args) {
            match (inner, &input) {
                (Wrapped::Command(words), _) => {
                    self.input.clone_from(&input);
                    self.nested(|walk| walk.start(words))?;
                }
                (Wrapped::Script(script), _) => self.script(&script)?,
                (Wrapped::Input, Some(script)) => self.script(script)?,
                (Wrapped::Input, None) => {}
            }
        }
        self.stdin_from_finder = stdin_from_finder;
        self.input = match program {
            "echo" | "printf" => Some(wrapper::joined(wrapper::after_options(args, &[])).replace("\\n", "\n")),
            "cat" => input,
            _ => None,
        };
        Ok(())
    }

    fn word(&mut self, word: &ast::Word) -> PolicyResult<Word> {
        self.expand(&word.value, Quoting::Bare)
    }

    /// Walks each word, and returns a placeholder that stands for any of them.
    fn any_of<'a>(&mut self, words: impl IntoIterator<Item = &'a ast::Word>) -> PolicyResult<Word> {
        let mut from_finder = false;
        for word in words {
            from_finder |= self.word(word)?.from_finder;
        }
        Ok(Word { text: UNKNOWN.into(), from_finder })
    }

    fn expand(&mut self, source: &str, quoting: Quoting) -> PolicyResult<Word> {
        let finder_uses = self.finder_uses;
        let input = self.input.take();
        let mut text = String::new();
        for part in word::parts(source, quoting, &mut self.parser)? {
            match part {
                WordPart::Text(next) => text.push(next),
                WordPart::Variable(name) => match self.variables.get(&name) {
                    Some(value) => {
                        self.parser.charge(value.text.len())?;
                        self.finder_uses += usize::from(value.from_finder);
                        text.push_str(&value.text);
                    }
                    None => text.push(UNKNOWN),
                },
                WordPart::Substitution(program) => {
                    self.program(&program)?;
                    text.push(UNKNOWN);
                }
            }
        }
        self.input = input;
        Ok(Word { text, from_finder: self.finder_uses > finder_uses })
    }
}
