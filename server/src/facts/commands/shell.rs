//! Splits a command line of a POSIX shell or PowerShell into simple commands. Nothing is expanded.

/// Substitutions nested deeper than this are read as plain text.
const MAX_DEPTH: usize = 8;
const MAX_COMMANDS: usize = 200;

/// What stands between a command and the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    Then,
    And,
    Or,
    Pipe,
    Background,
}

#[derive(Debug, Default)]
pub struct Simple {
    /// Without their quotes, and without redirections.
    pub words: Vec<String>,
    pub joint: Joint,
    /// The file that standard output goes to.
    pub writes: Option<String>,
    /// Whether standard error goes to a file of its own.
    pub hides_errors: bool,
}

pub fn split(line: &str) -> Vec<Simple> {
    let mut reader = Reader {
        rest: line,
        here_documents: Vec::new(),
    };
    reader.commands(0)
}

struct Reader<'a> {
    rest: &'a str,
    /// The end markers of those whose bodies start on the next line.
    here_documents: Vec<String>,
}

impl Reader<'_> {
    fn eat(&mut self, start: &str) -> bool {
        let rest = self.rest.strip_prefix(start);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn skip_blanks(&mut self) {
        let blanks = [" ", "\t", "\r", "\\\n", "\\\r\n", "`\n", "`\r\n"];
        while blanks.iter().any(|blank| self.eat(blank)) {}
    }

    /// Reads to the end, or inside a substitution to the bracket that closes it.
    fn commands(&mut self, depth: usize) -> Vec<Simple> {
        let mut commands: Vec<Simple> = Vec::new();
        let mut current = Simple::default();
        let mut open_groups = 0_usize;
        let mut group_ended = false;
        while commands.len() < MAX_COMMANDS {
            self.skip_blanks();
            if self.rest.is_empty() {
                break;
            } else if self.rest.starts_with('#') {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if self.eat("(") {
                open_groups += 1;
            } else if self.eat(")") {
                if open_groups == 0 && depth > 0 {
                    break;
                }
                open_groups = open_groups.saturating_sub(1);
            } else if self.redirection(&mut current, depth) {
            } else if let Some(joint) = self.joint() {
                if !current.words.is_empty() {
                    current.joint = joint;
                    commands.push(std::mem::take(&mut current));
                } else if let Some(last) = commands.last_mut().filter(|_| group_ended) {
                    last.joint = joint;
                    last.writes = current.writes.take().or(last.writes.take());
                }
                group_ended = false;
            } else {
                let word = self.word(depth);
                match word.as_str() {
                    "}" | "done" | "fi" | "esac" if current.words.is_empty() => group_ended = true,
                    "{" if current.words.is_empty() => {}
                    "}" => {}
                    _ => current.words.push(word),
                }
            }
        }
        commands.extend(Some(current).filter(|last| !last.words.is_empty()));
        commands
    }

    fn joint(&mut self) -> Option<Joint> {
        if self.eat("\n") {
            self.skip_here_documents();
            return Some(Joint::Then);
        }
        let joints = [
            ("&&", Joint::And),
            ("||", Joint::Or),
            ("|&", Joint::Pipe),
            ("|", Joint::Pipe),
            (";", Joint::Then),
            ("&", Joint::Background),
        ];
        let found = joints.into_iter().find(|(text, _)| self.eat(text));
        found.map(|(_, joint)| joint)
    }

    fn skip_here_documents(&mut self) {
        for marker in std::mem::take(&mut self.here_documents) {
            while !self.rest.is_empty() {
                let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
                self.rest = rest;
                if line.trim() == marker {
                    break;
                }
            }
        }
    }

    fn redirection(&mut self, command: &mut Simple, depth: usize) -> bool {
        let operators = [
            "2>&", "1>&", "*>&", ">&", "2>", "1>", "&>", "*>", ">", "<<<", "<<-", "<<", "<",
        ];
        let Some(operator) = operators.into_iter().find(|operator| self.eat(operator)) else {
            return false;
        };
        self.eat(">");
        self.skip_blanks();
        let target = match self.eat("(") {
            true => self.substitution(depth).to_owned(),
            false => self.word(depth),
        };
        match operator {
            "<<" | "<<-" => self.here_documents.push(target),
            "2>" => command.hides_errors = true,
            "1>" | "&>" | "*>" | ">" => command.writes = Some(target),
            _ => {}
        }
        true
    }

    /// The text up to and with the closing bracket.
    fn substitution(&mut self, depth: usize) -> &str {
        let start = self.rest;
        if depth < MAX_DEPTH {
            self.commands(depth + 1);
        }
        &start[..start.len() - self.rest.len()]
    }

    fn word(&mut self, depth: usize) -> String {
        let mut word = String::new();
        let mut quote = None;
        loop {
            let before = self.rest;
            let Some(character) = self.next() else {
                return word;
            };
            match (quote, character) {
                (Some(open), _) if open == character => quote = None,
                (Some('\''), _) => word.push(character),
                // Any other backslash separates the folders of a Windows path.
                (_, '\\') if self.rest.starts_with(['"', '\\', '$', '`']) => {
                    word.extend(self.next());
                }
                (None, '\\') if self.rest.starts_with(['\'', ' ', ';', '|', '&', '(', ')']) => {
                    word.extend(self.next());
                }
                (_, '$') if self.eat("(") => {
                    word.push_str("$(");
                    word.push_str(self.substitution(depth));
                }
                (None, '"' | '\'') => quote = Some(character),
                (None, ' ' | '\t' | '\r' | '\n' | ';' | '|' | '&' | '(' | ')' | '<' | '>') => {
                    self.rest = before;
                    return word;
                }
                _ => word.push(character),
            }
        }
    }
}
