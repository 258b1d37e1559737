//! Writes the protocol as TypeScript, and holds the page's copy to it.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::{Envelope, Piece, Reply};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/protocol.ts");

pub struct Module {
    config: Config,
    declarations: BTreeMap<String, String>,
    requests: String,
}

impl TypeVisitor for Module {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() {
            let declaration =
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.declarations.insert(T::ident(&self.config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

impl Module {
    pub fn name_of<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn add_request<R: TS + 'static>(&mut self, name: &str, args: &[(String, String)]) {
        let arg = |(name, kind): &(String, String)| {
            format!("{name}{}: {kind}", if kind.ends_with("| null") { "?" } else { "" })
        };
        let args = match args {
            [] => "Record<string, never>".to_owned(),
            _ => format!("{{ {} }}", args.iter().map(arg).collect::<Vec<_>>().join(", ")),
        };
        let reply = self.name_of::<R>();
        self.requests += &format!("  {name:?}: [{args}, {reply}];\n");
    }
}

#[test]
fn the_pages_copy_of_the_protocol_is_fresh() {
    let config = Config::new().with_large_int("number");
    let mut module = Module { config, declarations: BTreeMap::new(), requests: String::new() };
    module.visit::<Envelope>();
    module.visit::<Reply>();
    module.visit::<Piece>();
    super::describe(&mut module);
    let fresh = format!(
        "// Generated from src/page/protocol.rs: UPDATE_PROTOCOL=1 cargo test --lib protocol\n\n\
         /** Each request's arguments and reply. */\nexport interface Requests {{\n{}}}\n\n{}",
        module.requests,
        module.declarations.into_values().collect::<String>()
    );
    if std::env::var_os("UPDATE_PROTOCOL").is_some() {
        std::fs::write(FILE, &fresh).unwrap();
    }
    let stored = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(stored == fresh, "{FILE} is stale: run UPDATE_PROTOCOL=1 cargo test --lib protocol");
}
