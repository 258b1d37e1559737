//! The importer takes any bytes, and importing a file again adds nothing.

#![no_main]

use cardsh::Shell;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut shell = Shell::default();
    for options in ["#{}", r#"#{yes: true, player: "Elyse", unit: "cents", dates: "dmy"}"#] {
        let import = format!("import_csv({:?}, {options}).added", file.path());
        if shell.eval(&import).is_ok() {
            assert_eq!(shell.eval(&import).unwrap().text().unwrap(), "0");
        }
    }
});
