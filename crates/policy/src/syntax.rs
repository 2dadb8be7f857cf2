//! Parses shell text within bounds: the parser recurses and backtracks with no limit of its own.

use brush_parser::{ParserOptions, Token, ast::Program};
use sereno_protocol::Message;

use crate::PolicyResult;
use crate::messages::{Denial, SyntaxError};

/// The total bytes parsed for one command, including its substitutions and inner scripts.
const MAX_WORK: usize = 2 * 1024 * 1024;
/// Constructs that could each add a level of recursion. With `STACK_BYTES`, this rules out an overflow.
const MAX_OPENERS: usize = 1000;
/// Levels of the constructs that the parser reads more than once, which takes exponential time.
const MAX_BACKTRACKING: usize = 8;
pub const STACK_BYTES: usize = 256 * 1024 * 1024;

pub fn invalid(cause: impl Into<Message>) -> Denial {
    Denial::InvalidSyntax { cause: cause.into() }
}

#[derive(Default)]
pub struct Parser {
    work: usize,
}

impl Parser {
    pub fn parse(&mut self, text: &str) -> PolicyResult<Program> {
        self.charge(text.len() + 64)?;
        let expansions = text.as_bytes().windows(2).filter(|pair| matches!(pair, [b'$', b'(' | b'{' | b'['])).count();
        if expansions > MAX_OPENERS {
            return Err(Denial::TooComplex);
        }
        let options = ParserOptions::default();
        // The tokenizer never returns if the text ends on the line that opens a here-document with an empty tag.
        let tokens = brush_parser::uncached_tokenize_str(&format!("{text}\n\n\n"), &options.tokenizer_options())
            .map_err(|cause| invalid(Message::text(cause.to_string())))?;
        check_tokens(&tokens)?;
        brush_parser::parse_tokens(&tokens, &options).map_err(|cause| invalid(Message::text(cause.to_string())))
    }

    pub fn charge(&mut self, bytes: usize) -> PolicyResult {
        self.work += bytes;
        if self.work > MAX_WORK { Err(Denial::TooComplex) } else { Ok(()) }
    }
}

fn check_tokens(tokens: &[Token]) -> PolicyResult {
    let mut openers = 0;
    let mut open = Vec::new();
    let mut previous: Option<&Token> = None;
    for token in tokens {
        let text = token.to_str();
        let starts_command = previous.is_none_or(|previous| {
            matches!(previous, Token::Operator(..))
                || matches!(previous.to_str(), "{" | "!" | "do" | "then" | "else" | "elif" | "if" | "while" | "until")
        });
        match text {
            "(" => open.push(text),
            "case" | "coproc" if starts_command => open.push(text),
            ")" if open.last() == Some(&"(") => drop(open.pop()),
            "esac" if starts_command && open.last() == Some(&"case") => drop(open.pop()),
            _ => {}
        }
        if matches!(text, "(" | "{" | "!" | "if" | "case" | "for" | "while" | "until" | "coproc" | "function") {
            openers += 1;
        }
        if openers > MAX_OPENERS || open.len() > MAX_BACKTRACKING {
            return Err(Denial::TooComplex);
        }
        // The parser panics on a descriptor number that does not fit.
        if let (Token::Operator(..), Some(Token::Word(number, _))) = (token, previous)
            && text.starts_with(['<', '>'])
            && previous.is_some_and(|previous| previous.location().end.index == token.location().start.index)
            && number.bytes().all(|byte| byte.is_ascii_digit())
            && number.parse::<i32>().is_err()
        {
            return Err(invalid(SyntaxError::InvalidDescriptor { number }));
        }
        previous = Some(token);
    }
    Ok(())
}
