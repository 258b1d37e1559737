//! Any bytes can be read as hand histories, and a second copy of them adds no hand.

#![no_main]

use cardsh::{Options, Shell};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let mut shell = Shell::new(Options::default().error_output(std::io::sink()));

    let mut answers = Vec::new();
    for copy in ["a.txt", "b.txt"] {
        std::fs::write(folder.path().join(copy), bytes).unwrap();
        let answer = shell.eval(&format!("read_hands({:?}).to_array()", folder.path()));
        answers.push(answer.ok().map(|hands| hands.json().unwrap()));
    }
    assert_eq!(answers[0], answers[1]);

    // Only an import reads summaries.
    let _ = shell.eval(&format!("import_hands({:?}, #{{yes: true}})", folder.path()));
});
