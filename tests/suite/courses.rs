//! In every bundled course, each starter fails, each solution passes and each mistake is caught.

use crate::common;

fn verify(course: &str) {
    let folder = tempfile::tempdir().unwrap();
    let done = common::command_in(folder.path(), common::PROGRAM)
        .args(["verify", course])
        .output()
        .unwrap();
    assert!(
        done.status.success(),
        "{}{}",
        String::from_utf8_lossy(&done.stdout),
        String::from_utf8_lossy(&done.stderr)
    );
}

#[test]
fn every_course_is_sound() {
    std::thread::scope(|scope| {
        for course in std::fs::read_dir("courses").unwrap() {
            scope.spawn(|| verify(course.unwrap().file_name().to_str().unwrap()));
        }
    });
}

#[test]
fn every_step_fits_a_screen_of_80_by_24_below_the_verdict_on_the_last() {
    for course in std::fs::read_dir("courses").unwrap().map(Result::unwrap) {
        let steps = std::fs::read_to_string(course.path().join("course.toml"))
            .unwrap()
            .matches("[[step]]")
            .count();
        for language in ["--rhai", "--lisp"] {
            let folder = tempfile::tempdir().unwrap();
            let mut command =
                assert_cmd::Command::from_std(common::command_in(folder.path(), common::PROGRAM));
            let typed: String =
                (1..=steps).map(|step| format!("print(\"✓\")\n:step {step}\n")).collect();
            let done = command
                .arg("learn")
                .arg(course.file_name())
                .arg(language)
                .write_stdin(typed)
                .output()
                .unwrap();
            let shown = String::from_utf8(done.stdout).unwrap();
            let screens: Vec<&str> = shown.split("✓").skip(1).collect();
            assert_eq!(screens.len(), steps);
            for screen in screens {
                assert!(screen.starts_with("\n\nStep ") && screen.lines().count() < 24, "{screen}");
                assert!(screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
            }
        }
    }
}
