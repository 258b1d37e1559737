//! A hand-in passes exactly the steps that are shown as passed, however a course was taken.

use super::course::{Code, Course};
use super::lesson::Lesson;
use super::marks::Marker;
use crate::games::random::Random;
use crate::shell::{Language, Options};

const STEPS: usize = 4;

/// A function that gives `n + step + 1`, and what is defined before it.
fn text(language: Language, step: usize, other: usize, manner: usize) -> String {
    let define = |name: &str, callee: &str, more: i64| {
        let argument = if callee.is_empty() {
            "n".to_owned()
        } else {
            language.pick(format!("{callee}(n)"), format!("({callee} n)"))
        };
        let rhai = format!("fn {name}(n) {{ {argument} + {more} }}\n");
        language.pick(rhai, format!("(defn {name} [n] (+ {argument} {more}))\n"))
    };
    let own = format!("f{step}");
    let right = step as i64 + 1;
    let other = other as i64;
    match manner {
        0 => define(&own, "", right),
        1 => define(&own, "", 0),
        2 => [define("total", "", other), define(&own, "total", right - other)].concat(),
        3 => define(&own, "total", right - other),
        4 => define(&own, "", right)[..12].to_owned(),
        _ if other + 1 == right => define("total", "", 0),
        _ => define(&own, &format!("f{other}"), right - other - 1),
    }
}

fn course() -> Course {
    let mut toml = "title = 'Sums'\n".to_owned();
    for step in 0..STEPS {
        toml += &format!(
            "[[step]]\nid = 'f{step}'\nfunction = 'f{step}'\ntask = ''\nexamples = [[1], [5]]\n"
        );
        for (key, language) in [("rhai", Language::Rhai), ("lisp", Language::Lisp)] {
            let solution = text(language, step, step.saturating_sub(1), step.min(1) * 5);
            toml += &format!("{key} = {{ starter = '', solution = {solution:?} }}\n");
        }
    }
    Course::parse("sums", "sums".to_owned(), &toml).unwrap()
}

#[test]
fn a_hand_in_passes_the_steps_that_are_shown_as_passed() {
    for seed in 0..8 {
        let home = tempfile::tempdir().unwrap();
        let mut options = Options::default();
        options.platform.home = Ok(home.path().to_owned());
        let mut random = Random::seeded(seed);
        let mut story = String::new();
        let mut passed = vec![false; STEPS];
        for _ in 0..14 {
            let [language, step, other, manner, way] =
                [2, STEPS, STEPS, 7, 3].map(|it| random.below(it));
            // In a finished course, another language would begin it again.
            let chosen =
                passed.contains(&false).then_some([Language::Rhai, Language::Lisp][language]);
            let mut lesson = Lesson::resume(course(), chosen, false, options.clone()).unwrap();
            let language = lesson.language();
            assert_eq!(lesson.passed(), passed, "{story}");
            let text = text(language, step, other, manner);
            lesson.move_to(if way == 0 { other } else { step });
            story += &format!("{way} at {}: {text}\n", lesson.index());
            let is_said_right = match way {
                0 | 1 => lesson.take(&Code::new(language, "", &text)).map(|_| false),
                _ => lesson.submit(&text).map(|(is_right, _)| is_right),
            };
            let before = std::mem::replace(&mut passed, lesson.passed());
            assert!(passed[step] || !is_said_right.unwrap() && manner != 0, "{story}");
            assert!(before.iter().zip(&passed).all(|(was, is)| was <= is), "{story}");
            lesson.save().unwrap();

            let name = format!("mine.{}", language.ending());
            let file = lesson.handed_in(name.as_ref(), Vec::new()).unwrap().text;
            let marker = Marker::new(&lesson.course, &options);
            let marks = marker.mark(&Code::new(language, name, &file)).unwrap();
            assert_eq!(marks.passes().collect::<Vec<_>>(), passed, "{story}{file}");
        }
    }
}
