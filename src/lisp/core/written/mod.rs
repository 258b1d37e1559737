//! The part of the library that is written in the Lisp itself.
//!
//! Start-up must stay short, so a file is only indexed, and each definition is compiled when it is
//! first used. For that, its name, its help and its parameters have a line each, in this order.
//! A function of several arities starts each on a line, and a `def` is a dynamic var.

use super::{Body, Definition, define};

pub fn index(file: &'static str) -> Vec<Definition> {
    file.split("\n(").skip(1).filter_map(definition).collect()
}

/// `form` lacks its opening parenthesis.
fn definition(form: &'static str) -> Option<Definition> {
    let (head, rest) = form.split_once('\n')?;
    let (definer, name) = head.trim_end().split_once(' ')?;
    let (doc, code) = rest.split_once('\n')?;
    let doc = doc.trim().strip_prefix('"')?.strip_suffix('"')?;
    let code = code.trim().strip_suffix(')')?;
    let params = || code.lines().next()?.strip_prefix('[')?.strip_suffix(']');
    let (params, body) = match definer {
        "def" => ("", Body::Variable(code)),
        "defmacro" => (params()?, Body::Macro(code)),
        _ if code.starts_with('(') => ("& args", Body::Written(code)),
        _ => (params()?, Body::Written(code)),
    };
    Some(define(name, params, doc, body))
}

#[cfg(test)]
mod tests {
    use super::super::TOPICS;
    use super::*;
    use crate::lisp::read_unplaced;

    #[test]
    fn every_definition_compiles_and_has_a_name_of_its_own() {
        let mut shell = crate::Shell::default();
        for core in super::super::with_helpers() {
            assert!(std::ptr::eq(core, super::super::find(core.name).unwrap()), "{}", core.name);
            if let Some(source) = core.source() {
                let code = source.replacen(&format!(" {}\n", core.name), " tried\n", 1);
                shell
                    .eval_as(crate::Language::Lisp, &code)
                    .unwrap_or_else(|it| panic!("{}", it.report()));
            }
        }
    }

    #[test]
    fn the_index_misses_no_definition() {
        for topic in &TOPICS {
            assert_eq!(index(topic.written).len(), read_unplaced(topic.written).unwrap().len());
        }
    }
}
