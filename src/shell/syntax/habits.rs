//! Habits from other languages, and what to write here in their place.

use std::ops::Range;

use crate::lisp::ErrorKind;
use crate::shell::Language::{self, Lisp, Rhai};
use crate::shell::syntax::{self, Kind};
use crate::source::Span;

/// What shows that an error comes from a habit.
enum Sign {
    /// Any of these runs of tokens, at the error or just before it. `_` is any word.
    Tokens(&'static [&'static str]),
    /// Any of these characters, where the error is.
    Characters(&'static str),
    /// Any other sign. It gives the code that was meant, for the `{}` in the advice.
    Shape(fn(&Scene) -> Option<String>),
}

use Sign::{Characters, Shape, Tokens};

/// The first that fits is taken.
#[rustfmt::skip]
const HABITS: &[(Language, Sign, &str)] = &[
    (Rhai, Characters("“”„‘’«»"), "these are typographic quotes, as a word processor makes them: write plain ones, as in \"hi\""),
    (Lisp, Characters("“”„‘’«»"), "these are typographic quotes, as a word processor makes them: write plain ones, as in \"hi\""),
    (Rhai, Characters("\u{a0}\u{202f}\u{2009}\u{200b}\u{3000}"), "this is a no-break or invisible space, as copied text may have: delete it, and type a plain space"),
    (Rhai, Characters("−–—"), "this dash is not a minus: write a plain `-`"),
    (Rhai, Tokens(&["defn _"]), "Lisp code goes in round brackets, as in `(defn twice [n] (* n 2))`"),
    (Rhai, Tokens(&["def _", "function _", "function (", "func _", "fun _"]), "a function starts with `fn`, and has its body in curly brackets: `fn twice(n) { n * 2 }`"),
    (Rhai, Tokens(&["var _", "int _ =", "let mut"]), "a variable starts with `let` alone, as in `let total = 0;`"),
    (Rhai, Tokens(&["elif", "elsif", "elseif"]), "write `else if`"),
    (Rhai, Tokens(&["= >", "lambda _"]), "a function without a name has its parameters between bars, as in `|n| n * 2`"),
    (Rhai, Tokens(&["and"]), "\"and\" is written `&&`"),
    (Rhai, Tokens(&["or"]), "\"or\" is written `||`"),
    (Rhai, Tokens(&["not in"]), "\"not in\" is written `!in`"),
    (Rhai, Tokens(&["not"]), "\"not\" is written `!`, as in `!hand.is_empty()`"),
    (Rhai, Tokens(&["True", "TRUE"]), "write `true`, in small letters"),
    (Rhai, Tokens(&["False", "FALSE"]), "write `false`, in small letters"),
    (Rhai, Tokens(&["None", "null", "nil", "undefined"]), "the empty value is written `()`"),
    (Rhai, Tokens(&[". length", ". size", ". count ( )"]), "the length is `.len()`"),
    (Rhai, Tokens(&[". includes"]), "write `list.contains(item)`, or `item in list`"),
    (Rhai, Tokens(&["console . log", "println"]), "write `print(…)`"),
    (Rhai, Tokens(&["= = =", "! = ="]), "compare with `==` and `!=`"),
    (Rhai, Tokens(&["_ + +", "_ - -"]), "write `n += 1` or `n -= 1`"),
    (Rhai, Tokens(&["for ( let", "for ( var"]), "a loop goes through a list or a range, as in `for i in 0..3 { … }`"),
    (Rhai, Tokens(&["for _ of", "foreach"]), "write `for item in list { … }`"),
    (Rhai, Tokens(&["Math ."]), "its functions stand by themselves, as in `round(x)` and `max(a, b)`"),
    (Rhai, Shape(slice), "part of a list is `list.extract(1..3)`, or `list.extract(1)` for all from there on; every other item is `list.filter(|item, i| i % 2 == 0)`, and `list.reverse()` turns it round"),
    (Rhai, Shape(try_as_value), "`try` is a statement, and gives no value here: write `let r; try { r = …; } catch { r = …; }`"),
    (Rhai, Shape(except), "write `try { … } catch (error) { … }`"),
    (Rhai, Shape(ternary), "write `if test { a } else { b }`, which gives a value"),
    (Rhai, Shape(unequal), "\"not equal\" is written `!=`"),
    (Rhai, Shape(format_string), "text with values in it goes between backticks, as in `${name} won ${net}`"),
    (Rhai, Shape(comprehension), "write `list.filter(|x| x > 0).map(|x| x * 2)`"),
    (Rhai, Shape(pattern_in_let), "a `let` takes one name: `let a = pair[0]; let b = pair[1];`"),
    (Rhai, Shape(case_label), "write `switch n { 1 => \"one\", _ => \"more\" }`"),
    (Rhai, Shape(marked_number), "a number has no commas and no sign of a currency: write `1000` or `1_000`"),
    (Rhai, Shape(hash_comment), "a comment starts with `//`"),
    (Rhai, Shape(single_quoted), "text goes in double quotes: `{}`. Single ones hold one character"),
    (Rhai, Tokens(&["{ _ :"]), "a map starts with `#{`, as in `#{a: 1}`"),
    (Rhai, Shape(colon_before_body), "a body goes in curly brackets, with no colon: `if n > 1 { … }`"),
    (Rhai, Shape(assignment), "a new variable starts with `let`: `let {} = …;`"),
    (Lisp, Tokens(&["return"]), "there is no `return`: a function's answer is the last value in its body"),
    (Lisp, Shape(def_for_defn), "a function is defined with `defn`: `(defn {} […] …)`"),
    (Lisp, Shape(bare_defn), "all of a definition goes in round brackets: `(defn twice [n] (* n 2))`"),
    (Lisp, Tokens(&["( function", "( define", "( defun", "( lambda"]), "write `(defn twice [n] (* n 2))`, or `(fn [n] (* n 2))` for a function without a name"),
    (Lisp, Shape(infix), "the operator comes first, inside the brackets: `{}`"),
    (Lisp, Shape(name_before_bracket), "the function's name goes inside the brackets: `{}`"),
    (Lisp, Tokens(&["True", "False"]), "write `true` and `false`, in small letters"),
    (Lisp, Tokens(&["None", "null", "undefined"]), "the empty value is written `nil`"),
    (Lisp, Tokens(&["&&", "||", "!"]), "write `(and a b)`, `(or a b)` and `(not a)`"),
    (Lisp, Tokens(&["!="]), "write `(not= a b)`"),
    (Lisp, Shape(else_in_cond), "the last test of a `cond` is written `:else`, with a colon"),
    (Lisp, Tokens(&["elif", "else"]), "`if` takes a test and two answers, with no word between; for more, there is `cond`"),
    (Lisp, Tokens(&["len", "length"]), "the length is `(count coll)`"),
    (Lisp, Tokens(&["#", "//"]), "a comment starts with `;`"),
    (Lisp, Shape(key_with_colon), "a key has its colon in front, as in `{:a 1}`; in Rhai, a map is `#{a: 1}`"),
];

const OPERATORS: [&str; 11] = ["+", "-", "*", "/", "<", ">", "<=", ">=", "=", "==", "mod"];

struct Scene<'a> {
    text: &'a str,
    error: ErrorKind,
    /// What the error points at.
    bytes: Range<usize>,
    /// Those of the error's line.
    tokens: Vec<(Kind, Range<usize>)>,
    /// Which of them the error is at.
    at: usize,
}

impl Scene<'_> {
    fn token(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |(_, at)| &self.text[at.clone()])
    }

    fn marked(&self) -> &str {
        &self.text[self.bytes.clone()]
    }

    /// Whether the parser has stumbled over one of these runs.
    fn stumbles_at(&self, runs: &[&str]) -> Option<String> {
        let is_syntax = matches!(self.error, ErrorKind::Syntax { .. });
        (is_syntax && runs.iter().any(|run| self.has_run(run))).then(String::new)
    }

    /// The innermost bracket that is open at the error, if it opens on that line.
    fn bracket(&self) -> &str {
        let mut open = Vec::new();
        for (index, (kind, _)) in self.tokens.iter().enumerate().take(self.at) {
            match kind {
                Kind::Open => open.push(index),
                Kind::Close => _ = open.pop(),
                _ => {}
            }
        }
        open.last().map_or("", |index| self.token(*index))
    }

    fn has_run(&self, run: &str) -> bool {
        let words: Vec<&str> = run.split(' ').collect();
        let fits = |index: usize, word: &str| match word {
            "_" => matches!(self.tokens.get(index), Some((Kind::Word | Kind::Quoted, _))),
            _ => self.token(index) == word,
        };
        // After a syntax error the parser has moved on a token, but any other error is at its cause.
        let reach = words.len() - usize::from(!matches!(self.error, ErrorKind::Syntax { .. }));
        (self.at.saturating_sub(reach)..=self.at)
            .any(|start| (start..).zip(&words).all(|(at, word)| fits(at, word)))
    }
}

/// What to write instead, if the error at `span` comes from a known habit.
pub fn advice(error: ErrorKind, span: &Span) -> Option<String> {
    // These come from code that was understood.
    if matches!(error, ErrorKind::Nil | ErrorKind::Doubt | ErrorKind::Other) {
        return None;
    }
    let language = if span.source.is_lisp.get() { Lisp } else { Rhai };
    let text = &span.source.text;
    let line = span.line_bytes();
    let tokens: Vec<_> = syntax::tokens(&text[line.clone()], language)
        .map(|(kind, at)| (kind, line.start + at.start..line.start + at.end))
        .collect();
    let at = tokens.partition_point(|(_, at)| at.end <= span.bytes.start);
    let scene = Scene { text, error, bytes: span.bytes.clone(), tokens, at };
    let found = HABITS.iter().filter(|(own, ..)| *own == language).find_map(|(_, sign, advice)| {
        let is_there = match sign {
            Tokens(runs) => runs.iter().any(|run| scene.has_run(run)),
            Characters(any) => text[span.bytes.start..].starts_with(|c| any.contains(c)),
            Shape(meant) => return meant(&scene).map(|meant| advice.replace("{}", &meant)),
        };
        is_there.then(|| (*advice).to_owned())
    });
    found.as_deref().map(in_lines)
}

/// Lines that fit a small screen, with no break inside code.
fn in_lines(advice: &str) -> String {
    const WIDTH: usize = 64;
    let mut is_code = false;
    let is_gap = |c: char| {
        is_code ^= c == '`';
        c == ' ' && !is_code
    };
    let mut lines: Vec<String> = Vec::new();
    for word in advice.split(is_gap) {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

/// `hand[1:3]` or `hand[::2]`.
fn slice(scene: &Scene) -> Option<String> {
    scene.stumbles_at(&[":"]).filter(|_| scene.bracket() == "[")
}

fn try_as_value(scene: &Scene) -> Option<String> {
    scene.stumbles_at(&["= try", "( try", ", try", "return try"])
}

fn except(scene: &Scene) -> Option<String> {
    scene.stumbles_at(&["except", "finally"])
}

fn ternary(scene: &Scene) -> Option<String> {
    let has_colon = (scene.at..scene.tokens.len()).any(|at| scene.token(at) == ":");
    scene.stumbles_at(&["?"]).filter(|_| has_colon && scene.token(scene.at) == "?")
}

fn unequal(scene: &Scene) -> Option<String> {
    scene.stumbles_at(&["< >"])
}

/// `f"{n} won"`.
fn format_string(scene: &Scene) -> Option<String> {
    scene.stumbles_at(&["f _"]).filter(|_| scene.token(scene.at).starts_with('"'))
}

fn comprehension(scene: &Scene) -> Option<String> {
    scene.stumbles_at(&["for _ in"]).filter(|_| matches!(scene.bracket(), "[" | "("))
}

fn pattern_in_let(scene: &Scene) -> Option<String> {
    let is_in_for = (0..scene.at).any(|at| scene.token(at) == "for");
    scene.stumbles_at(&["let (", "let [", "let {", "const [", "const {"]).filter(|_| !is_in_for)
}

fn case_label(scene: &Scene) -> Option<String> {
    scene.stumbles_at(&["case _ :"])
}

/// `$500`, or `1,000` outside a list.
fn marked_number(scene: &Scene) -> Option<String> {
    let next = scene.token(scene.at + 1);
    let is_marked = match scene.token(scene.at) {
        "$" | "€" | "£" => next.starts_with(|c: char| c.is_ascii_digit()),
        "," => next.len() >= 3 && next.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    };
    (is_marked && matches!(scene.error, ErrorKind::Syntax { .. })).then(String::new)
}

fn hash_comment(scene: &Scene) -> Option<String> {
    (scene.token(scene.at) == "#").then(String::new)
}

fn single_quoted(scene: &Scene) -> Option<String> {
    let (_, opening) =
        scene.tokens.iter().take(scene.at + 1).find(|(_, at)| &scene.text[at.clone()] == "'")?;
    let (inside, _) = scene.text[opening.end..].lines().next()?.split_once('\'')?;
    Some(format!("{inside:?}"))
}

fn colon_before_body(scene: &Scene) -> Option<String> {
    let is_opener = |at| matches!(scene.token(at), "if" | "else" | "for" | "while" | "fn");
    let is_doubled = scene.token(scene.at + 1) == ":";
    let is_in_brackets = matches!(scene.bracket(), "(" | "[" | "#{");
    let is_before_body = scene.token(scene.at) == ":" && !is_doubled && !is_in_brackets;
    (is_before_body && (0..scene.at).any(is_opener)).then(String::new)
}

fn assignment(scene: &Scene) -> Option<String> {
    let is_set = scene.token(scene.at + 1) == "=" && scene.token(scene.at + 2) != "=";
    (scene.error == ErrorKind::UnknownVariable && is_set).then(|| scene.token(scene.at).to_owned())
}

fn def_for_defn(scene: &Scene) -> Option<String> {
    let start =
        (0..=scene.at).rev().find(|&at| scene.token(at) == "(" && scene.token(at + 1) == "def")?;
    let is_in_params =
        start + 3 < scene.at && (start + 4..scene.at).all(|at| scene.token(at) != "]");
    let has_params =
        matches!(scene.token(start + 3), "[" | "(") && (start == scene.at || is_in_params);
    (has_params && (start == scene.at || scene.token(scene.at + 1) == "]"))
        .then(|| scene.token(start + 2).to_owned())
}

fn else_in_cond(scene: &Scene) -> Option<String> {
    let before = &scene.text[..scene.bytes.start];
    let around = syntax::open_brackets(before, Lisp).pop()?;
    (scene.marked() == "else" && before[around.end..].starts_with("cond")).then(String::new)
}

fn bare_defn(scene: &Scene) -> Option<String> {
    (scene.error == ErrorKind::MacroAsValue && scene.marked() == "defn").then(String::new)
}

/// `(5 + 1)` or `n+1`.
fn infix(scene: &Scene) -> Option<String> {
    let parts: Vec<String> = match &crate::lisp::read_unplaced(scene.marked()).ok()?[..] {
        [word] if word.symbol_name().is_some() => {
            let word = scene.marked();
            let is_number = |text: &str| text.parse::<f64>().is_ok();
            let mut splits = word
                .match_indices(['+', '*', '-', '/'])
                .map(|(at, sign)| [&word[..at], sign, &word[at + 1..]]);
            // A dash is part of many names.
            let is_sum = |[a, sign, b]: &[&str; 3]| {
                !a.is_empty() && !b.is_empty() && ("+*".contains(sign) || is_number(b))
            };
            splits.find(is_sum)?.map(str::to_owned).into()
        }
        [list] => list.items().ok()?.iter().map(|part| part.glimpse()).collect(),
        _ => return None,
    };
    match &parts[..] {
        [a, operator, b] if OPERATORS.contains(&operator.as_str()) => {
            Some(format!("({operator} {a} {b})"))
        }
        [_, operator, _, ..] if OPERATORS.contains(&operator.as_str()) => {
            Some(format!("({operator} a b)"))
        }
        _ => None,
    }
}

/// `rounds(27)`.
fn name_before_bracket(scene: &Scene) -> Option<String> {
    let (kind, name) = scene.tokens.get(scene.at.checked_sub(1)?)?;
    let args = scene
        .marked()
        .strip_prefix('(')
        .filter(|_| *kind == Kind::Word && name.end == scene.bytes.start)?;
    Some(format!("({} {}", &scene.text[name.clone()], args.replace(',', "")))
}

fn key_with_colon(scene: &Scene) -> Option<String> {
    (scene.error == ErrorKind::UnknownVariable && scene.marked().ends_with(':')).then(String::new)
}

/// The bracket in Rhai source that lacks its partner.
///
/// Every closer ends the nearest open bracket, so the one left over is the outermost. The
/// indentation tells which one was really meant to end earlier.
pub fn unclosed(text: &str) -> Option<Range<usize>> {
    let left_over = syntax::open_brackets(text, Rhai).pop()?;
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let indent =
        |at: usize| text[line_start(at)..].bytes().take_while(|byte| b" \t".contains(byte)).count();
    let mut open = Vec::new();
    for (kind, at) in syntax::tokens(text, Rhai).skip_while(|(_, at)| at.start < left_over.start) {
        if kind == Kind::Open {
            open.push(at);
        } else if kind == Kind::Close {
            let opener = open.pop()?;
            let starts_line = line_start(at.start) + indent(at.start) == at.start;
            let is_another_kind = (&text[at.clone()] == "}") != text[opener.clone()].ends_with('{');
            if is_another_kind || (starts_line && indent(at.start) < indent(opener.start)) {
                return Some(opener);
            }
        }
    }
    Some(left_over)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shell;

    fn report(language: Language, code: &str) -> String {
        Shell::default().eval_as(language, code).unwrap_err().report()
    }

    #[test]
    fn each_habit_gets_its_translation() {
        for (language, code, advice) in [
            (Rhai, "def f(n): return n", "starts with `fn`"),
            (Rhai, "function f(n) { n }", "starts with `fn`"),
            (Rhai, "var x = 1;", "`let`"),
            (Rhai, "if true { 1 } elif false { 2 }", "`else if`"),
            (Rhai, "[1].map(n => n * 2)", "between bars"),
            (Rhai, "[1].map((n) => n * 2)", "between bars"),
            (Rhai, "true and false", "`&&`"),
            (Rhai, "if 1 > 2 or 2 > 1 { 1 }", "`||`"),
            (Rhai, "if not true { 1 }", "`!`"),
            (Rhai, "not(true)", "`!`"),
            (Rhai, "1 not in [2]", "`!in`"),
            (Rhai, "fn f() { True } f()", "`true`"),
            (Rhai, "let x = None;", "`()`"),
            (Rhai, "let x = null;", "`()`"),
            (Rhai, "[1].length", "`.len()`"),
            (Rhai, "\"a\".length()", "`.len()`"),
            (Rhai, "[1].includes(1)", "contains"),
            (Rhai, "let m = {a: 1};", "`#{`"),
            (Rhai, "let m = {\"a\": 1};", "`#{`"),
            (Rhai, "print('hi there')", "`\"hi there\"`"),
            (Rhai, "1 # one", "`//`"),
            (Rhai, "total = 1", "`let total = "),
            (Rhai, "print(“hi”)", "typographic"),
            (Rhai, "let\u{a0}x = 1", "no-break"),
            (Rhai, "if 1 > 0:\n  1", "curly"),
            (Rhai, "1 === 1", "`==`"),
            (Rhai, "let n = 1; n++", "+= 1"),
            (Rhai, "console.log(1)", "print("),
            (Rhai, "for (let i = 0; i < 3; i += 1) {}", "0..3"),
            (Rhai, "defn f [n] n", "round brackets"),
            (Rhai, "fn f(hand) { hand[::2] }", "every other item"),
            (Rhai, "for x in [1, 2][1:] { }", "extract"),
            (Rhai, "let r = try { 1 } catch { 2 };", "is a statement"),
            (Rhai, "try { 1 } except { 2 }", "catch (error)"),
            (Rhai, "1 > 0 ? 1 : 2", "gives a value"),
            (Rhai, "1 <> 2", "`!=`"),
            (Rhai, "print(f\"a {1}\")", "backticks"),
            (Rhai, "[x for x in [1]]", ".map("),
            (Rhai, "let (a, b) = [1, 2];", "one name"),
            (Rhai, "for x of [1] { }", "for item in"),
            (Rhai, "switch 1 { case 1: 2 }", "=>"),
            (Rhai, "let n = 1,000;", "1_000"),
            (Rhai, "let n = $500;", "currency"),
            (Rhai, "Math.round(2.5)", "round(x)"),
            (Lisp, "(list 5 (5 + 1))", "`(+ 5 1)`"),
            (Lisp, "(let [n 1] (n * (inc n)))", "`(* n (inc n))`"),
            (Lisp, "(defn f [n] (list n+1))", "`(+ n 1)`"),
            (Lisp, "(defn f [n] n-1)", "`(- n 1)`"),
            (Lisp, "(defn f [n] (return n))", "last value"),
            (Lisp, "(def f [n] (inc n))", "`(defn f "),
            (Lisp, "(def f [a b] (println a) b)", "`(defn f "),
            (Lisp, "defn f [n] n", "round brackets"),
            (Lisp, "(defn f n (inc n))", "(defn add [a b]"),
            (Lisp, "rounds(27)", "`(rounds 27)`"),
            (Lisp, "(if True 1 2)", "`true`"),
            (Lisp, "(println “hi”)", "typographic"),
            (Lisp, "{a: 1}", "`{:a 1}`"),
            (Lisp, "# one", "`;`"),
        ] {
            let report = report(language, code);
            let (_, help) = report.split_once("help: ").expect(&report);
            let is_narrow = help.lines().all(|line| line.chars().count() < 76);
            let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(help.contains(advice) && is_narrow, "{report}");
        }
    }

    #[test]
    fn code_that_only_looks_like_a_habit_gets_no_such_advice() {
        for (language, code, wrong) in [
            (Rhai, "let or = 1; or + missing", "||"),
            (Rhai, "let m = #{a: missing};", "#{`"),
            (Rhai, "missing == 1", "`let"),
            (Lisp, "(def hand [1 missing 2])", "defn"),
            (Lisp, "(high-card 1)", "operator"),
        ] {
            let report = report(language, code);
            assert!(report.split("help: ").skip(1).all(|help| !help.contains(wrong)), "{report}");
        }
    }

    #[test]
    fn advice_follows_the_kind_and_not_the_words() {
        let place = Span::new(&crate::source::Source::new("a", "True").into(), 0..4);
        let is_advised = |kind, message: &str| {
            let error = crate::lisp::Error::plain(message).of_kind(kind).at(Some(&place));
            crate::Error::from(error).report().contains("small letters")
        };
        assert!(is_advised(ErrorKind::UnknownVariable, "nobody has heard of it"));
        assert!(!is_advised(ErrorKind::Other, "unknown variable `True`"));
    }

    #[test]
    fn an_unclosed_bracket_is_found_by_the_indentation() {
        let report = report(Rhai, "fn f(n) {\n  if n > 1 {\n    n\n}\n\nfn g() { 1 }");
        assert!(
            report.contains("`{` is never closed") && report.contains("entry 1:2:12"),
            "{report}"
        );
    }
}
