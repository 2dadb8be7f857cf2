//! Lists what a shell script would start and write, in order, through all of its nesting.

use std::collections::HashMap;

use brush_parser::ast::{
    self, AssignmentName, AssignmentValue, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound,
    ExtendedTestExpr as Test, IoFileRedirectKind as Kind, IoFileRedirectTarget as Target, IoRedirect,
};

use crate::syntax::{Parser, Unparsed};
use crate::word::{self, Piece, Quoting, UNKNOWN, Word};
use crate::wrapper::{self, Inner};

const MAX_DEPTH: usize = 24;
const PROCESS_FINDERS: [&str; 7] = ["fuser", "lsof", "netstat", "pgrep", "pidof", "ps", "ss"];

pub enum Step {
    /// `program` is a name with no folder. `by_name` is set when processes found by name reach its arguments or input.
    Start {
        program: String,
        args: Vec<Word>,
        by_name: bool,
    },
    Write {
        path: String,
    },
}

pub fn steps(script: &str) -> Result<Vec<Step>, Unparsed> {
    let mut walk = Walk::default();
    walk.script(script)?;
    Ok(walk.steps)
}

type Walked<T = ()> = Result<T, Unparsed>;

#[derive(Default)]
struct Walk {
    parser: Parser,
    steps: Vec<Step>,
    variables: HashMap<String, Word>,
    depth: usize,
    /// How often processes have been found by name so far. A rise across a word or a pipe marks what it yields.
    finds: usize,
    /// Processes found by name are on the standard input of the command at hand.
    fed_by_name: bool,
    /// What is known of the text on that input.
    input: Option<String>,
}

impl Walk {
    fn script(&mut self, text: &str) -> Walked {
        let program = self.parser.parse(text)?;
        self.program(&program)
    }

    fn program(&mut self, program: &ast::Program) -> Walked {
        self.deeper(|walk| program.complete_commands.iter().try_for_each(|list| walk.list(list)))
    }

    fn deeper(&mut self, walk: impl FnOnce(&mut Self) -> Walked) -> Walked {
        if self.depth == MAX_DEPTH {
            return Err(Unparsed::TooIntricate);
        }
        self.depth += 1;
        walk(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn list(&mut self, list: &ast::CompoundList) -> Walked {
        for (_, pipeline) in list.0.iter().flat_map(|item| &item.0) {
            let (finds, fed_by_name) = (self.finds, self.fed_by_name);
            for command in &pipeline.seq {
                self.fed_by_name |= self.finds > finds;
                self.command(command)?;
            }
            self.fed_by_name = fed_by_name;
            self.input = None;
        }
        Ok(())
    }

    fn command(&mut self, command: &Command) -> Walked {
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

    fn compound(&mut self, compound: &Compound) -> Walked {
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
                    let before = self.steps.len();
                    self.program(&program)?;
                    let steps = self.steps.split_off(before);
                    self.steps.extend(steps.into_iter().filter(|step| matches!(step, Step::Start { .. })));
                }
                Ok(())
            }
        }
    }

    fn test(&mut self, test: &Test) -> Walked {
        match test {
            Test::And(left, right) | Test::Or(left, right) => self.test(left).and_then(|()| self.test(right)),
            Test::Not(inner) | Test::Parenthesized(inner) => self.test(inner),
            Test::UnaryTest(_, word) => self.word(word).map(drop),
            Test::BinaryTest(_, left, right) => self.any_of([left, right]).map(drop),
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> Walked {
        let mut words = Vec::new();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            self.item(item)?;
        }
        if let Some(name) = &simple.word_or_name {
            let name = self.word(name)?;
            words.extend(name.text.split_whitespace().map(|text| Word { text: text.into(), names_processes: false }));
        }
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            words.extend(self.item(item)?);
        }
        self.start(&words)
    }

    fn item(&mut self, item: &Item) -> Walked<Option<Word>> {
        match item {
            Item::Word(word) => self.word(word).map(Some),
            Item::IoRedirect(redirect) => self.redirect(redirect).map(|()| None),
            Item::ProcessSubstitution(_, subshell) => {
                self.list(&subshell.list)?;
                Ok(Some(Word { text: UNKNOWN.into(), names_processes: false }))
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

    fn redirect(&mut self, redirect: &IoRedirect) -> Walked {
        let finds = self.finds;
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
                    self.steps.push(Step::Write { path });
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
        self.fed_by_name |= self.finds > finds;
        Ok(())
    }

    fn start(&mut self, words: &[Word]) -> Walked {
        let [name, args @ ..] = words else { return Ok(()) };
        self.parser.charge(args.iter().map(|arg| arg.text.len() + 1).sum())?;
        let program = name.text.rsplit('/').next().unwrap_or_default();
        let by_name = self.fed_by_name || args.iter().any(|arg| arg.names_processes);
        self.steps.push(Step::Start { program: program.into(), args: args.to_vec(), by_name });
        self.finds += usize::from(PROCESS_FINDERS.contains(&program));

        let (input, fed_by_name) = (self.input.take(), std::mem::replace(&mut self.fed_by_name, by_name));
        for inner in wrapper::inner(program, args) {
            match (inner, &input) {
                (Inner::Command(words), _) => {
                    self.input.clone_from(&input);
                    self.deeper(|walk| walk.start(words))?;
                }
                (Inner::Script(script), _) => self.script(&script)?,
                (Inner::Input, Some(script)) => self.script(script)?,
                (Inner::Input, None) => {}
            }
        }
        self.fed_by_name = fed_by_name;
        self.input = match program {
            "echo" | "printf" => Some(wrapper::joined(wrapper::after_options(args, &[])).replace("\\n", "\n")),
            "cat" => input,
            _ => None,
        };
        Ok(())
    }

    fn word(&mut self, word: &ast::Word) -> Walked<Word> {
        self.expand(&word.value, Quoting::Bare)
    }

    /// Walks each word, and gives one that may be any of them.
    fn any_of<'a>(&mut self, words: impl IntoIterator<Item = &'a ast::Word>) -> Walked<Word> {
        let mut names_processes = false;
        for word in words {
            names_processes |= self.word(word)?.names_processes;
        }
        Ok(Word { text: UNKNOWN.into(), names_processes })
    }

    fn expand(&mut self, source: &str, quoting: Quoting) -> Walked<Word> {
        let (finds, input) = (self.finds, self.input.take());
        let mut text = String::new();
        for piece in word::pieces(source, quoting, &mut self.parser)? {
            match piece {
                Piece::Text(next) => text.push(next),
                Piece::Variable(name) => match self.variables.get(&name) {
                    Some(value) => {
                        self.parser.charge(value.text.len())?;
                        self.finds += usize::from(value.names_processes);
                        text.push_str(&value.text);
                    }
                    None => text.push(UNKNOWN),
                },
                Piece::Substitution(program) => {
                    self.program(&program)?;
                    text.push(UNKNOWN);
                }
                Piece::Backquoted(script) => {
                    self.script(&script)?;
                    text.push(UNKNOWN);
                }
            }
        }
        self.input = input;
        Ok(Word { text, names_processes: self.finds > finds })
    }
}
