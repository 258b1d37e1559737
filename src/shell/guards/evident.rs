//! The types that code shows by itself, so that it needs no guard.
//!
//! A wrong belief here only leaves a guard out. It never changes what the code does.

use rhai::{AST, ASTNode, Expr, FnCallExpr, ImmutableString, Stmt};
use rustc_hash::FxHashSet;

use crate::builtins::slips::spells_number;
use crate::shell::rhai::tree;

pub type Names = FxHashSet<ImmutableString>;

/// Rhai's functions that give a number, whatever they are given.
const COUNTING: [&str; 7] =
    ["len", "index_of", "to_int", "to_float", "parse_int", "parse_float", "abs"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evident {
    /// Whole, a float or money.
    Number,
    /// Text that is meant as text, even if it comes to spell a number.
    Prose,
    /// A list, a map, a boolean or a character.
    Other,
    Empty,
    Unknown,
}

/// What is evident in one body.
#[derive(Default)]
pub struct Evidence {
    /// The variables that are given nothing but numbers.
    numbers: Names,
    /// The variables that are declared with a number, whatever is then added to them.
    begun_as_numbers: Names,
    /// The dividend and divisor of each `%`.
    remainders: FxHashSet<(String, String)>,
}

impl Evidence {
    pub fn of(body: &[Stmt], params: &[ImmutableString]) -> Self {
        let mut evidence = Self::default();
        let mut others: Names = params.iter().cloned().collect();

        tree::walk(body, &mut |node| match node {
            ASTNode::Stmt(Stmt::Var(parts, ..)) => {
                let kind = evidence.kind(&parts.1);
                evidence.note_declaration(&parts.0.name, kind, &mut others);
            }
            ASTNode::Stmt(Stmt::For(parts, _)) => {
                let is_range = matches!(&parts.2.expr, Expr::FnCall(call, _) if is_range(call));
                let kind = if is_range { Evident::Number } else { Evident::Unknown };
                evidence.note_declaration(&parts.0.name, kind, &mut others);
            }
            ASTNode::Stmt(Stmt::Assignment(parts)) => {
                if let Expr::Variable(target, ..) = &parts.1.lhs
                    && evidence.kind(&parts.1.rhs) != Evident::Number
                {
                    evidence.numbers.remove(&target.1);
                    others.insert(target.1.clone());
                    if !parts.0.is_op_assignment() {
                        evidence.begun_as_numbers.remove(&target.1);
                    }
                }
            }
            ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _))
                if call.name == "%" =>
            {
                evidence.remainders.extend(operand_names(call));
            }
            _ => {}
        });
        evidence
    }

    /// `others` are the names that have held something else. One name counts for all its variables.
    fn note_declaration(&mut self, name: &ImmutableString, kind: Evident, others: &mut Names) {
        if kind == Evident::Number && !others.contains(name) {
            self.numbers.insert(name.clone());
            self.begun_as_numbers.insert(name.clone());
        } else if kind != Evident::Number {
            self.numbers.remove(name);
            self.begun_as_numbers.remove(name);
            others.insert(name.clone());
        }
    }

    pub fn began_as_number(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Variable(named, ..) if self.begun_as_numbers.contains(&named.1))
    }

    /// Whether the code also asks for the remainder of this division.
    pub fn takes_remainder_of(&self, division: &FnCallExpr) -> bool {
        operand_names(division).is_some_and(|names| self.remainders.contains(&names))
    }

    pub fn kind(&self, expr: &Expr) -> Evident {
        match expr {
            Expr::IntegerConstant(..) | Expr::FloatConstant(..) => Evident::Number,
            Expr::StringConstant(text, _) if spells_number(text) => Evident::Unknown,
            Expr::StringConstant(..) | Expr::InterpolatedString(..) => Evident::Prose,
            Expr::Unit(_) => Evident::Empty,
            Expr::BoolConstant(..) | Expr::CharConstant(..) => Evident::Other,
            Expr::Array(..) | Expr::Map(..) | Expr::And(..) | Expr::Or(..) => Evident::Other,
            Expr::Variable(named, ..) if named.2.is_empty() && self.numbers.contains(&named.1) => {
                Evident::Number
            }
            Expr::FnCall(call, _) if call.op_token.is_some() => self.of_operator(call),
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => of_function(&call.name),
            // The last link of a chain decides.
            Expr::Dot(parts, ..) if matches!(parts.rhs, Expr::Dot(..) | Expr::MethodCall(..)) => {
                self.kind(&parts.rhs)
            }
            _ => Evident::Unknown,
        }
    }

    fn of_operator(&self, call: &FnCallExpr) -> Evident {
        match (call.name.as_str(), &call.args[..]) {
            ("+", [left, right]) => match (self.kind(left), self.kind(right)) {
                (Evident::Prose, _) | (_, Evident::Prose) => Evident::Prose,
                // Unless text is added to a number, which is then warned of.
                (Evident::Number, Evident::Number) => Evident::Number,
                _ => Evident::Unknown,
            },
            ("-" | "*" | "/" | "%" | "**", _) => Evident::Number,
            ("<" | "<=" | ">" | ">=" | "==" | "!=" | "!", _) => Evident::Other,
            _ => Evident::Unknown,
        }
    }
}

fn of_function(name: &str) -> Evident {
    match name {
        "to_string" => Evident::Prose,
        _ if COUNTING.contains(&name) => Evident::Number,
        _ => Evident::Unknown,
    }
}

fn is_range(call: &FnCallExpr) -> bool {
    matches!(call.name.as_str(), ".." | "..=" | "range")
}

/// Both operands of an operator, each by its variable or its figure, or else by nothing.
fn operand_names(call: &FnCallExpr) -> Option<(String, String)> {
    let [left, right] = &call.args[..] else { return None };
    Some((operand_name(left), operand_name(right)))
}

fn operand_name(operand: &Expr) -> String {
    match operand {
        Expr::Variable(named, ..) => named.1.to_string(),
        Expr::IntegerConstant(whole, _) => whole.to_string(),
        Expr::Dot(parts, ..) => operand_name(&parts.lhs),
        _ => String::new(),
    }
}

/// Whether computing it a second time gives the same and does nothing.
pub fn is_repeatable(expr: &Expr) -> bool {
    match expr {
        Expr::Variable(..) | Expr::ThisPtr(_) | Expr::Property(..) => true,
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => {
            is_repeatable(&parts.lhs) && is_repeatable(&parts.rhs)
        }
        Expr::FnCall(call, _) => call.op_token.is_some() && call.args.iter().all(is_repeatable),
        Expr::InterpolatedString(parts, _) => parts.iter().all(is_repeatable),
        Expr::Stmt(block) => match block.statements() {
            [Stmt::Expr(only)] => is_repeatable(only),
            _ => false,
        },
        _ => expr.is_constant(),
    }
}

/// The keys that the code's maps are written with, or are given later.
pub fn map_keys(ast: &AST) -> Names {
    let mut keys = Names::default();
    tree::walk_all(ast, &mut |node| match node {
        ASTNode::Expr(Expr::Map(parts, _)) => {
            let may_be_function =
                |value: &Expr| Evidence::default().kind(value) == Evident::Unknown;
            let entries = parts.0.iter().filter(|(_, value)| may_be_function(value));
            keys.extend(entries.map(|(key, _)| key.name.clone()));
        }
        ASTNode::Stmt(Stmt::Assignment(parts)) => {
            if let Expr::Dot(target, ..) = &parts.1.lhs
                && let Expr::Property(names, _) = &target.rhs
            {
                keys.insert(names.2.clone());
            }
        }
        _ => {}
    });
    keys
}
