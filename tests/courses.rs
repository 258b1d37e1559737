//! In every bundled course, each starter fails, each solution passes and each mistake is caught.

mod common;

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
