//! Lists, pipelines and commands, by recursive descent. No rule backtracks over a command.

use super::cursor::Parser;
use super::{Chain, Command, Kind, Runs, Word};
use crate::launcher::is_assignment;

const OPENERS: &[&str] = &["{", "if", "while", "until", "for", "select", "case", "[["];
const CLOSERS: &[&str] = &["}", "then", "elif", "else", "fi", "do", "done", "esac"];

/// Whether the word means something to the shell when it starts a command.
pub(crate) fn is_reserved(word: &str) -> bool {
    OPENERS.contains(&word)
        || CLOSERS.contains(&word)
        || matches!(word, "!" | "in" | "]]" | "function" | "coproc")
}

fn running(runs: Runs, mut list: Vec<Chain>) -> Vec<Chain> {
    list.iter_mut().for_each(|chain| chain.runs = runs);
    list
}

impl Parser<'_> {
    /// Commands up to the end of the text or to whatever closes the enclosing construct.
    pub fn list(&mut self) -> Option<Vec<Chain>> {
        let mut list = Vec::new();
        loop {
            self.skip_lines();
            if matches!(self.peek(), None | Some(b')'))
                || self.at_case_end()
                || CLOSERS.contains(&self.keyword())
            {
                return Some(list);
            }
            let first = list.len();
            list.push(self.chain()?);
            let mut runs = Runs::OnSuccess;
            while self.rest().starts_with("&&") || self.rest().starts_with("||") {
                if !self.eat("&&") && self.eat("||") {
                    runs = Runs::Maybe;
                }
                self.skip_lines();
                list.push(Chain { runs, ..self.chain()? });
            }
            if self.eat("&") {
                list[first..].iter_mut().for_each(|chain| chain.is_background = true);
            } else if self.at_case_end() || !(self.eat(";") || self.peek() == Some(b'\n')) {
                return Some(list);
            }
        }
    }

    fn at_case_end(&self) -> bool {
        self.rest().starts_with(";;") || self.rest().starts_with(";&")
    }

    fn at_compound(&self) -> bool {
        self.peek() == Some(b'(') || OPENERS.contains(&self.keyword())
    }

    fn filled_list(&mut self) -> Option<Vec<Chain>> {
        self.list().filter(|list| !list.is_empty())
    }

    fn list_until(&mut self, closer: &str) -> Option<Vec<Chain>> {
        let list = self.filled_list()?;
        self.expect_keyword(closer).map(|()| list)
    }

    fn chain(&mut self) -> Option<Chain> {
        while self.eat_keyword("!") || self.eat_time_keyword() {}
        let mut chain = Chain::default();
        loop {
            chain.stages.push(self.nested(Self::command)?);
            self.skip_blanks();
            if self.rest().starts_with("||") || !self.eat("|") {
                return Some(chain);
            }
            chain.pipes_stderr |= self.eat("&");
            self.skip_lines();
        }
    }

    /// Consumes `time` before a compound command. Before a simple command it stays, as an ordinary launcher.
    fn eat_time_keyword(&mut self) -> bool {
        let start = self.at;
        if self.eat_keyword("time") {
            self.eat_keyword("-p");
            self.skip_blanks();
            if self.at_compound() || self.keyword() == "!" {
                return true;
            }
        }
        self.at = start;
        false
    }

    fn command(&mut self) -> Option<Command> {
        if self.eat_keyword("function") {
            self.skip_blanks();
            let name = self.word()?.text();
            let after_name = self.at;
            if self.expect("(").and_then(|()| self.expect(")")).is_none() {
                self.at = after_name;
            }
            return self.function(name);
        }
        if self.eat_keyword("coproc") {
            return self.coprocess();
        }
        if !self.at_compound() {
            return self.simple();
        }
        let mut command = self.compound()?;
        self.skip_blanks();
        while self.at_redirect() {
            command.redirects.push(self.redirect()?);
            self.skip_blanks();
        }
        Some(command)
    }

    fn simple(&mut self) -> Option<Command> {
        if is_reserved(self.keyword()) {
            return None;
        }
        let mut command = Command::new(Kind::Simple, Vec::new(), Vec::new());
        loop {
            self.skip_blanks();
            if self.at_redirect() {
                command.redirects.push(self.redirect()?);
            } else if self.at_word() {
                command.words.push(self.word()?);
            } else {
                break;
            }
        }
        match &command.words[..] {
            [name] if command.redirects.is_empty() && !is_assignment(&name.raw) && self.eat("(") => {
                self.expect(")")?;
                self.function(name.text())
            }
            [] if command.redirects.is_empty() => None,
            _ => Some(command),
        }
    }

    fn function(&mut self, name: String) -> Option<Command> {
        self.skip_lines();
        let body = self.at_compound().then(|| self.nested(Self::command))??;
        Some(Command::new(Kind::Function(name), Vec::new(), body.into_list()))
    }

    fn coprocess(&mut self) -> Option<Command> {
        self.skip_blanks();
        let start = self.at;
        if !self.at_compound() {
            self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            self.skip_blanks();
            if !self.at_compound() {
                self.at = start;
            }
        }
        // A coprocess writes to a pipe of the shell's, so it is treated like a substitution.
        let captured =
            Word { substitutions: vec![self.nested(Self::command)?.into_list()], ..Word::default() };
        Some(Command::new(Kind::Group, vec![captured], Vec::new()))
    }

    fn compound(&mut self) -> Option<Command> {
        let mut expression = Word::default();
        if self.arithmetic(&mut expression)? {
            return Some(Command::new(Kind::Group, vec![expression], Vec::new()));
        }
        if self.eat("(") {
            let body = self.filled_list()?;
            return self.expect(")").map(|()| Command::new(Kind::Subshell, Vec::new(), body));
        }
        let keyword = self.keyword();
        self.eat(keyword);
        let body = match keyword {
            "for" | "select" => return self.for_loop(),
            "case" => return self.case(),
            "[[" => return self.test(),
            "if" => running(Runs::Maybe, self.branches()?),
            "{" => self.list_until("}")?,
            _ => {
                let mut body = self.list_until("do")?;
                body.extend(self.list_until("done")?);
                running(Runs::Repeatedly, body)
            }
        };
        Some(Command::new(Kind::Group, Vec::new(), body))
    }

    fn branches(&mut self) -> Option<Vec<Chain>> {
        let mut body = Vec::new();
        loop {
            body.extend(self.list_until("then")?);
            body.extend(self.filled_list()?);
            if !self.eat_keyword("elif") {
                break;
            }
        }
        if self.eat_keyword("else") {
            body.extend(self.filled_list()?);
        }
        self.expect_keyword("fi").map(|()| body)
    }

    fn for_loop(&mut self) -> Option<Command> {
        self.skip_blanks();
        let mut words = vec![Word::default()];
        let mut variable = String::new();
        if !self.arithmetic(&mut words[0])? {
            variable = self.word()?.text();
            self.skip_lines();
            if self.eat_keyword("in") {
                self.skip_blanks();
                while self.at_word() {
                    words.push(self.word()?);
                    self.skip_blanks();
                }
            }
        }
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        let closer = if self.eat_keyword("{") { "}" } else { self.expect_keyword("do").map(|()| "done")? };
        Some(Command::new(Kind::Loop(variable), words, self.list_until(closer)?))
    }

    fn case(&mut self) -> Option<Command> {
        self.skip_blanks();
        let mut command = Command::new(Kind::Group, vec![self.word()?], Vec::new());
        self.skip_lines();
        self.expect_keyword("in")?;
        loop {
            self.skip_lines();
            if self.eat_keyword("esac") {
                return Some(command);
            }
            self.eat("(");
            loop {
                self.skip_blanks();
                command.words.push(self.word()?);
                if self.expect("|").is_none() {
                    break;
                }
            }
            self.expect(")")?;
            command.body.extend(running(Runs::Maybe, self.list()?));
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&")) {
                return self.expect_keyword("esac").map(|()| command);
            }
        }
    }

    /// Inside `[[ ]]` operators compare and group, so only the words matter.
    fn test(&mut self) -> Option<Command> {
        let mut words = Vec::new();
        let mut open_groups = 0_usize;
        loop {
            // Directly after an operator, as in the pattern `(#|;)`, a hash starts no comment.
            if matches!(self.peek()?, b' ' | b'\t' | b'\n') {
                self.skip_lines();
            }
            if self.keyword() == "]]" && open_groups == 0 {
                self.eat("]]");
                return (!words.is_empty()).then(|| Command::new(Kind::Group, words, Vec::new()));
            }
            if self.at_word() {
                words.push(self.word()?);
                continue;
            }
            match self.take_char()? {
                "(" => open_groups += 1,
                ")" => open_groups = open_groups.checked_sub(1)?,
                ";" if open_groups == 0 => return None,
                _ => {}
            }
        }
    }
}
