//! Lets a remote's program draw on the user's terminal, and do no more. Other escape sequences can set the clipboard,
//! write files, or make the terminal type text of the sender's choice, which the user's shell would then read.

const ESCAPE: char = '\x1b';
const BELL: char = '\x07';
/// Asks the terminal for its answerback text.
const ENQUIRY: char = '\x05';
const LONGEST_SEQUENCE: usize = 128;

/// A sequence may be split between two pieces of output.
#[derive(Default)]
pub struct ScreenOnly {
    unfinished: String,
    /// Inside a string for the terminal itself, such as a title.
    is_in_string: bool,
}

impl ScreenOnly {
    pub fn filter(&mut self, text: &str) -> String {
        let mut kept = String::with_capacity(text.len());
        for c in text.chars() {
            match c {
                ESCAPE => (self.unfinished, self.is_in_string) = (c.into(), false),
                BELL | '\n' if self.is_in_string => self.is_in_string = false,
                _ if self.is_in_string => {}
                ' '..='~' if (1..LONGEST_SEQUENCE).contains(&self.unfinished.len()) => kept += &self.continued(c),
                ENQUIRY | '\u{80}'..='\u{9f}' => {}
                _ => {
                    self.unfinished.clear();
                    kept.push(c);
                }
            }
        }
        kept
    }

    /// Returns the sequence, if `c` ends one that is let through.
    fn continued(&mut self, c: char) -> String {
        let (is_first, is_control) = (self.unfinished.len() == 1, self.unfinished.starts_with("\x1b["));
        self.unfinished.push(c);
        if c <= '/' || is_control && c <= '?' || is_first && c == '[' {
            return String::new();
        }
        let sequence = std::mem::take(&mut self.unfinished);
        self.is_in_string = is_first && "]PX^_k".contains(c);
        // `t` moves the window or reports its title, and `i` prints.
        let is_dropped = self.is_in_string || is_first && c == '\\' || is_control && "ti".contains(c);
        if is_dropped { String::new() } else { sequence }
    }
}

#[cfg(test)]
mod tests {
    use super::ScreenOnly;

    #[test]
    fn colours_and_moves_pass_and_requests_to_the_terminal_do_not_however_they_are_split() {
        let drawing = "\x1b[1;31mré\x1b[0m\x1b[2K\x1b[?25l\x1b(B\x1b7\r\n";
        let requests = "\x1b]52;c;cm0=\x07\x1b]2;rm\x1b\\\x1b[21t\x1bP$qrm\x1b\\\x1b_Ga=T\x1b\\\u{9d}\x05";
        let sent = format!("{drawing}{requests}done");
        for (at, _) in sent.char_indices() {
            let mut screen = ScreenOnly::default();
            assert_eq!(screen.filter(&sent[..at]) + &screen.filter(&sent[at..]), format!("{drawing}done"));
        }
    }
}
