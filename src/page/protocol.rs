//! Every request of the page, with the method that answers it, and the types of the replies.
//!
//! `web/src/protocol.ts` is generated from these: `UPDATE_PROTOCOL=1 cargo test --lib protocol`.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Page;
use crate::keeper::Exportable;
use crate::shell::Error;
use crate::track::TransactionKind;

macro_rules! requests {
    ($($name:literal => $method:ident($($arg:ident: $type:ty),*) -> $reply:ty;)*) => {
        pub fn answer(page: &mut Page, name: &str, mut args: Json) -> Result<Json, Error> {
            match name {
                $($name => {
                    let reply: $reply = page.$method($(argument::<$type>(&mut args, stringify!($arg))?),*)?;
                    serde_json::to_value(reply).map_err(Error::new)
                })*
                _ => Err(Error::new(format!("the engine has no request {name:?}"))),
            }
        }

        #[cfg(test)]
        fn describe(out: &mut typescript::Module) {
            $(
                let args = [$((camel_case(stringify!($arg)), out.name_of::<$type>())),*];
                out.add_request::<$reply>($name, &args);
            )*
        }
    };
}

requests! {
    "undo" => undo(change: Change) -> ();
    "putBack" => put_back(change: Change) -> Change;

    "prompt.open" => open_prompt() -> OpenPrompt;
    "prompt.remember" => remember(text: String) -> ();
    "prompt.enter" => enter(text: String) -> PromptState;
    "prompt.complete" => complete(text: String) -> Completions;
    "prompt.hint" => hint(text: String) -> String;

    "folder.scripts" => scripts() -> Vec<Script>;
    "folder.open" => open_script(name: String) -> String;
    "folder.save" => save_script(name: String, text: String, base: Option<String>) -> Option<Receipt>;
    "folder.run" => run_script(name: String, text: String, args: String, input: String, is_shared: bool) -> u8;
    "folder.lint" => lint_script(name: String, text: String) -> Vec<Underline>;
    "folder.files" => list_files() -> Vec<File>;
    "folder.upload" => keep_upload(sizes: Vec<(String, usize)>) -> Receipt;
    "folder.download" => download_file(path: String) -> Download;
    "folder.delete" => delete_file(path: String) -> Receipt;

    "learn.courses" => courses() -> Vec<CourseSummary>;
    "learn.add" => add_course(version_of: Option<String>, is_new: bool) -> AddedCourse;
    "learn.remove" => remove_course(course: String) -> Receipt;
    "learn.reset" => reset_course(course: String) -> Receipt;
    "learn.open" => open_lesson(course: String, step: Option<usize>, ending: Option<Ending>) -> Lesson;
    "learn.check" => check(at: Position, text: String) -> Verdict;
    "learn.lint" => lint_answer(at: Position, text: String) -> Vec<Underline>;
    "learn.run" => try_out(at: Position, text: String) -> Option<Text>;
    "learn.trace" => trace(at: Position, text: String) -> Trace;
    "learn.handIn" => hand_in(at: Position, unchecked: Vec<Unchecked>) -> Download;

    "drill" => drill(seed: u32, bids: Vec<String>) -> Hand;

    "advice.deck" => deck() -> Deck;
    "advice.advise" => advise(cards: Vec<String>, seat: Seat) -> Text;

    "list.look" => look_at_list(number: Option<i64>) -> Option<SkatList>;
    "list.start" => start_list(names: Vec<String>, is_plain: bool) -> Receipt;
    "list.record" => record_game(row: Option<usize>, call: String) -> Receipt;
    "list.delete" => delete_game(row: i64) -> Receipt;
    "list.rename" => rename_players(number: i64, names: Vec<String>) -> Receipt;
    "list.withdraw" => withdraw_list(number: i64) -> Receipt;
    "list.setStake" => set_stake(number: i64, stake: String) -> Receipt;

    "log.table" => table() -> AtTable;
    "log.sit" => sit(typed: Typed) -> Receipt;
    "log.rebuy" => rebuy(amount: String) -> Receipt;
    "log.pause" => pause(at: Option<String>) -> Receipt;
    "log.resume" => resume(at: Option<String>) -> Receipt;
    "log.cashOut" => cash_out(amount: String, typed: Typed, is_sure: bool) -> Saved;
    "log.sessions" => sessions(count: usize) -> Sessions;
    "log.form" => form(id: Option<i64>) -> Vec<Field>;
    "log.save" => save_session(id: Option<i64>, typed: Typed, is_sure: bool) -> Saved;
    "log.delete" => delete_session(id: i64) -> Receipt;
    "log.report" => report(year: Option<i16>) -> Report;
    "log.transactions" => transactions() -> Transactions;
    "log.transact" => transact(kind: TransactionKind, amount: String, currency: String, date: String, note: String) -> Receipt;
    "log.deleteTransaction" => delete_transaction(id: i64) -> Receipt;
    "log.setHome" => set_home(currency: String, is_correction: bool) -> Receipt;
    "log.setRate" => set_rate(old: Option<RateKey>, currency: String, price: String, date: String) -> Receipt;
    "log.deleteRate" => delete_rate(key: RateKey) -> Receipt;
    "log.backup" => backup(drafts: String) -> Download;
    "log.export" => export(what: Exportable) -> Download;
    "log.merge" => merge(name: String) -> TakenIn;
    "log.repair" => repair() -> Receipt;

    "hands.deck" => poker_deck() -> Vec<Vec<Card>>;
    "hands.equities" => equities(piles: Piles, range: String) -> Equities;
    "hands.list" => hands(session: i64) -> Vec<NotedHand>;
    "hands.save" => save_hand(session: i64, at: Option<HandAt>, typed: HandForm) -> Receipt;
    "hands.delete" => delete_hand(session: i64, at: HandAt) -> Receipt;

    "histories.preview" => preview_histories(upload: Upload) -> Option<HistoriesPreview>;
    "histories.store" => store_histories(upload: Upload, is_accepted: bool) -> Receipt;
    "histories.figures" => figures_of_histories(upload: Upload) -> Vec<Block>;

    "import.options" => import_options() -> Vec<&'static str>;
    "import.preview" => preview_import(name: String, answers: Vec<Answer>) -> Preview;
    "import.store" => store_import(name: String, answers: Vec<Answer>, is_accepted: bool) -> Receipt;
}

fn argument<T: DeserializeOwned>(args: &mut Json, name: &str) -> Result<T, Error> {
    let given = args.get_mut(camel_case(name)).map(Json::take).unwrap_or_default();
    serde_json::from_value(given).map_err(|why| Error::new(format!("the request's {name}: {why}")))
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + word[..1].to_uppercase().as_str() + &word[1..])
}

/// Types that cross as JSON, and so have a twin in TypeScript.
macro_rules! crossing {
    ($derives:meta; $($item:item)*) => {$(
        #[$derives]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

crossing! {
    derive(Clone, Deserialize, Serialize);

    pub enum Tongue { En, De }
    /// The ending of a language's files, or nothing if the language is to be detected.
    pub enum Ending { Rhai, Clj, #[serde(rename = "")] Unknown }
    pub enum Seat { Forehand, Middlehand, Rearhand }
    pub struct Position { pub course: String, pub step: usize, pub ending: Ending }
    /// What was typed into a step's editor since it was last checked.
    pub struct Unchecked { pub step: usize, pub ending: Ending, pub text: String }
    /// An import's option, and its value.
    pub struct Answer(pub String, pub String);
    /// What was typed into a form, by the keys of a session's record.
    pub struct Typed(pub BTreeMap<String, String>);
    pub struct Change { pub id: String, pub words: String, pub is_in_log: bool }
    #[derive(PartialEq)]
    pub struct RateKey { pub currency: String, pub home: String, pub date: String }
    /// The codes of a poker hand's cards. `against` has one opponent's after another's.
    pub struct Piles { pub own: Vec<String>, pub board: Vec<String>, pub against: Vec<String> }
    pub struct HandForm {
        pub piles: Piles, pub won: String, pub lost: String, pub pot: String, pub position: String, pub note: String,
    }
    /// A hand's place in its session, from 1, and the name that it had there.
    pub struct HandAt { pub place: i64, pub name: String }
    /// The files of hand histories that come with a request, one after another, and whose hands count.
    pub struct Upload { pub sizes: Vec<(String, usize)>, pub player: Option<String> }
    pub struct Envelope {
        /// How many letters of code fit on a line.
        pub columns: usize,
        pub tongue: Tongue,
        pub name: String,
        #[cfg_attr(test, ts(type = "object"))]
        pub args: Json,
    }
}

crossing! {
    derive(Serialize);

    pub enum Reply { Ok(#[cfg_attr(test, ts(type = "unknown"))] Json), Error(Text), Damage(Text) }
    /// What is shown while a request runs. A `block` starts on a line of its own.
    pub enum Piece { Text(Text), Block(Text), Document(Vec<Block>), Edit(String), Clear(()) }

    /// Pieces of text, each after its class in the style sheet.
    pub struct Text(pub Vec<(&'static str, String)>);
    /// A finding of lint's. Its place is in UTF-16 units, as the browser counts.
    pub struct Underline { pub from: usize, pub to: usize, pub is_warning: bool, pub message: String }
    /// The first row is the header.
    pub struct Grid { pub are_numbers: Vec<bool>, pub rows: Vec<Vec<Text>> }
    #[serde(untagged)]
    pub enum Block {
        Note { note: Text },
        Figures { heading: String, figures: Vec<(&'static str, Text)>, caveats: Vec<String> },
        Chart { svg: String },
        Table { heading: String, table: Grid },
    }
    pub struct Card { pub code: String, pub name: String, pub rank: &'static str, pub suit: char, pub is_red: bool }
    /// The name of a file that comes with the reply.
    pub struct Download(pub String);

    pub struct PromptState { pub label: &'static str, pub ending: Ending }
    pub struct OpenPrompt { pub state: PromptState, pub history: Vec<String> }
    pub struct Completions { pub typed: String, pub words: Vec<String> }

    pub struct Script { pub name: String, pub about: String }
    pub struct File { pub path: String, pub size: u64 }

    /// A second time through a course, in the other language.
    pub struct Again { pub ending: Ending, pub passed: Vec<bool> }
    pub struct CourseSummary {
        pub name: String, pub title: String, pub passed: Vec<bool>, pub again: Option<Again>, pub is_bundled: bool,
    }
    /// It has no name yet if it may be a new version of one of those that are `alike`.
    pub struct AddedCourse { pub name: Option<String>, pub alike: Vec<CourseSummary> }
    pub struct StepMark { pub id: String, pub function: String, pub is_passed: bool }
    pub struct Progress { pub steps: Vec<StepMark>, pub next: Option<usize>, pub praise: Option<Text> }
    /// The answer that passes a step.
    pub struct Passed { pub ending: Ending, pub text: String }
    pub struct Lesson {
        pub title: String, pub story: Text, pub step: usize, pub ending: Ending, pub endings: Vec<Ending>,
        pub task: Text, pub ideas: Text, pub hints: Vec<Text>, pub solution: Text, pub starter: String,
        pub draft: String, pub passed: Option<Passed>, pub which_time: Option<Text>, pub progress: Progress,
    }
    pub struct Verdict { pub is_passed: bool, pub verdict: Text, pub progress: Progress }
    /// It has a line only if it happened in the editor's text.
    pub struct TraceLine { pub number: usize, pub depth: usize, pub words: Text, pub line: Option<usize> }
    pub struct Trace { pub steps: Vec<TraceLine>, pub length: usize, pub conclusion: Text }

    pub struct BidKey { pub value: u32, pub bid: String }
    pub struct SuitKeys { pub suit: char, pub is_red: bool, pub bids: Vec<BidKey> }
    /// The verdict is on the hand before. With a score, the drill is over.
    pub struct Hand {
        pub title: String, pub hands: u32, pub marks: Vec<bool>, pub verdict: Text, pub score: Option<Text>,
        pub groups: Vec<Vec<Card>>, pub hints: Vec<String>,
        pub rule: Vec<String>, pub suits: Vec<SuitKeys>, pub pass: String,
    }
    pub struct Deck { pub rows: Vec<Vec<Card>>, pub hand_size: usize }

    /// The titles are those of all lists, and the bids all that there are. `sitting_out` has a seat
    /// for each game and the next. With no stake of its own, it has the last list's, and no settlement.
    pub struct SkatList {
        pub id: String, pub number: i64, pub titles: Vec<String>, pub players: Vec<String>, pub table: Grid,
        pub points: Vec<i64>, pub totals: Vec<i64>, pub has_bonuses: bool, pub calls: Vec<String>,
        pub next: String, pub sitting_out: Vec<Option<usize>>, pub bids: Vec<i32>,
        pub stake: Option<String>, pub settlement: Option<Text>,
    }

    /// A write that left the log as it was has no change.
    pub struct Receipt { pub said: Text, pub change: Option<Change> }
    /// Each of the other readings of a form is in words, and as it would be typed.
    pub struct Doubt { pub question: String, pub readings: Vec<(String, Typed)> }
    #[serde(untagged)]
    pub enum Saved { Receipt(Receipt), Doubt(Doubt) }
    pub struct Running { pub id: i64, pub status: Text, pub is_paused: bool, pub needs_time: bool }
    pub struct Suggestions { pub venues: Vec<String>, pub stakes: Vec<String>, pub currencies: Vec<String> }
    #[serde(untagged)]
    pub enum AtTable { Running(Running), Suggestions(Suggestions) }
    pub struct Row { pub id: i64, pub date: String, pub what: String, pub amount: Text }
    pub struct Sessions { pub rows: Vec<Row>, pub total: usize, pub last_change: Option<Change> }
    pub struct Field { pub key: &'static str, pub label: &'static str, pub text: String }
    pub struct Report { pub years: BTreeSet<i16>, pub document: Vec<Block> }
    pub struct Transactions {
        pub balance: Vec<Block>, pub rows: Vec<Row>, pub home: Option<String>, pub rates: Vec<ListedRate>,
    }
    pub struct ListedRate { pub key: RateKey, pub price: String, pub words: String }
    pub struct NotedHand { pub at: HandAt, pub form: HandForm, pub result: Text }
    #[serde(untagged)]
    pub enum Equities { Known { streets: Vec<Street> }, Unknown { lacking: &'static str } }
    /// One's own chances there, as percentages.
    pub struct Street { pub name: &'static str, pub equity: String, pub win: String, pub tie: String }
    #[serde(untagged, rename_all_fields = "camelCase")]
    pub enum HistoriesPreview {
        Whose { names: Vec<String> },
        Read { summary: Text, doubts: Vec<Text>, has_news: bool },
    }
    pub struct TakenIn { pub receipt: Receipt, pub drafts: Option<String> }

    /// It has no value if that must be typed.
    /// Another reading, with its total.
    pub struct Offer { pub label: String, pub total: Option<String>, pub answers: Vec<Answer> }
    /// An answer that is typed. Its value is `prefix` and then the text.
    pub struct Blank {
        pub label: &'static str,
        pub value: String,
        pub hint: &'static str,
        pub option: &'static str,
        pub prefix: String,
    }
    pub struct Question { pub cause: String, pub offers: Vec<Offer>, pub blank: Option<Blank> }
    pub struct Preview {
        /// What has to be answered before anything is stored.
        pub choices: Vec<Question>,
        /// What may be accepted as it is read.
        pub doubts: Vec<Question>,
        pub sentence: Option<String>,
        pub parts: Vec<Blank>,
        pub headers: Vec<String>,
        pub tables: Vec<(&'static str, Grid)>,
        pub summary: Text,
        pub has_news: bool,
    }
}

#[cfg(test)]
mod typescript;
