//! What a program that embeds the shell is promised.

use std::fs;

use cardsh::{Options, Shell};

#[test]
fn both_outputs_go_where_they_are_sent() {
    let files = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    let [output, errors] = files.each_ref().map(|file| file.reopen().unwrap());
    let mut shell = Shell::new(Options::default().error_output(errors).output(output));
    shell.eval(r#"print("out"); eprint("error");"#).unwrap();
    assert_eq!(files.map(|file| fs::read_to_string(file).unwrap()), ["out\n", "error\n"]);
}
