//! Writes a man page for cardsh and for each of its commands: `cargo run --example man FOLDER`.

// Compiling the grammar here keeps it out of the library's API, and clap_mangen out of the program.
#[allow(dead_code, reason = "only the declarations are needed")]
#[path = "../src/cli/args.rs"]
mod args;
#[allow(dead_code, reason = "no command line is read here")]
#[path = "../src/cli/flags.rs"]
mod flags;
#[allow(dead_code, reason = "the grammar needs only its languages")]
#[path = "../src/phrases.rs"]
mod phrases;

use std::path::Path;
use std::{env, fs, io};

use clap_mangen::Man;

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or(io::Error::other("name a folder for the pages"))?;
    write_pages(Path::new(&folder))
}

fn write_pages(folder: &Path) -> io::Result<()> {
    // The pages take the place of clap's `help` command.
    let whole = flags::narrowed_grammar().mut_subcommand("help", |help| help.hide(true));
    let commands = whole.get_subcommands().filter(|command| !command.is_hide_set());
    fs::create_dir_all(folder)?;
    for command in commands.chain([&whole]) {
        let page = Man::new(command.clone()).source(concat!("cardsh ", env!("CARGO_PKG_VERSION")));
        page.generate_to(folder)?;
    }
    Ok(())
}

#[test]
fn each_command_has_a_page_with_the_flags_that_bear_on_it() {
    let folder = tempfile::tempdir().unwrap();
    write_pages(folder.path()).unwrap();
    let page = |name: &str| fs::read_to_string(folder.path().join(format!("{name}.1"))).ok();
    let (whole, import) = (page("cardsh").unwrap(), page("cardsh-import").unwrap());
    assert!(whole.contains(r"cardsh\-import(1)") && whole.contains("CARDSH_HOME"), "{whole}");
    assert!(import.contains(r"\-\-player") && import.contains(r"\-\-dry\-run"), "{import}");
    assert!(!import.contains(r"\-\-trace"), "{import}");
    assert_eq!([page("cardsh-reference"), page("cardsh-help")], [None, None]);
}
