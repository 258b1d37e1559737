// Generated from src/page/protocol.rs: UPDATE_PROTOCOL=1 cargo test --lib protocol

/** Each request's arguments and reply. */
export interface Requests {
  "undo": [{ change: Change }, null];
  "putBack": [{ change: Change }, Change];
  "prompt.open": [Record<string, never>, OpenPrompt];
  "prompt.remember": [{ text: string }, null];
  "prompt.enter": [{ text: string }, PromptState];
  "prompt.complete": [{ text: string }, Completions];
  "prompt.hint": [{ text: string }, string];
  "folder.scripts": [Record<string, never>, Array<Script>];
  "folder.open": [{ name: string }, string];
  "folder.save": [{ name: string, text: string, base?: string | null }, Receipt | null];
  "folder.run": [{ name: string, text: string, args: string, input: string, isShared: boolean }, number];
  "folder.lint": [{ name: string, text: string }, Array<Underline>];
  "folder.files": [Record<string, never>, Array<File>];
  "folder.upload": [{ sizes: Array<[string, number]> }, Receipt];
  "folder.download": [{ path: string }, Download];
  "folder.delete": [{ path: string }, Receipt];
  "learn.courses": [Record<string, never>, Array<CourseSummary>];
  "learn.add": [{ versionOf?: string | null, isNew: boolean }, AddedCourse];
  "learn.remove": [{ course: string }, Receipt];
  "learn.reset": [{ course: string }, Receipt];
  "learn.open": [{ course: string, step?: number | null, ending?: Ending | null }, Lesson];
  "learn.check": [{ at: Position, text: string }, Verdict];
  "learn.lint": [{ at: Position, text: string }, Array<Underline>];
  "learn.run": [{ at: Position, text: string }, Text | null];
  "learn.trace": [{ at: Position, text: string }, Trace];
  "learn.handIn": [{ at: Position, unchecked: Array<Unchecked> }, Download];
  "drill": [{ seed: number, bids: Array<string> }, Hand];
  "advice.deck": [Record<string, never>, Deck];
  "advice.advise": [{ cards: Array<string>, seat: Seat }, Text];
  "list.look": [{ number?: number | null }, SkatList | null];
  "list.start": [{ names: Array<string>, isPlain: boolean }, Receipt];
  "list.record": [{ row?: number | null, call: string }, Receipt];
  "list.delete": [{ row: number }, Receipt];
  "list.rename": [{ number: number, names: Array<string> }, Receipt];
  "list.withdraw": [{ number: number }, Receipt];
  "list.setStake": [{ number: number, stake: string }, Receipt];
  "log.table": [Record<string, never>, AtTable];
  "log.sit": [{ typed: Typed }, Receipt];
  "log.rebuy": [{ amount: string }, Receipt];
  "log.pause": [{ at?: string | null }, Receipt];
  "log.resume": [{ at?: string | null }, Receipt];
  "log.cashOut": [{ amount: string, typed: Typed, isSure: boolean }, Saved];
  "log.sessions": [{ count: number }, Sessions];
  "log.form": [{ id?: number | null }, Array<Field>];
  "log.save": [{ id?: number | null, typed: Typed, isSure: boolean }, Saved];
  "log.delete": [{ id: number }, Receipt];
  "log.report": [{ year?: number | null }, Report];
  "log.transactions": [Record<string, never>, Transactions];
  "log.transact": [{ kind: TransactionKind, amount: string, currency: string, date: string, note: string }, Receipt];
  "log.deleteTransaction": [{ id: number }, Receipt];
  "log.setHome": [{ currency: string, isCorrection: boolean }, Receipt];
  "log.setRate": [{ old?: RateKey | null, currency: string, price: string, date: string }, Receipt];
  "log.deleteRate": [{ key: RateKey }, Receipt];
  "log.backup": [{ drafts: string }, Download];
  "log.export": [{ what: Exportable }, Download];
  "log.merge": [{ name: string }, TakenIn];
  "log.repair": [Record<string, never>, Receipt];
  "hands.deck": [Record<string, never>, Array<Array<Card>>];
  "hands.equities": [{ piles: Piles, range: string }, Equities];
  "hands.list": [{ session: number }, Array<NotedHand>];
  "hands.save": [{ session: number, at?: HandAt | null, typed: HandForm }, Receipt];
  "hands.delete": [{ session: number, at: HandAt }, Receipt];
  "histories.preview": [{ upload: Upload }, HistoriesPreview | null];
  "histories.store": [{ upload: Upload, isAccepted: boolean }, Receipt];
  "histories.figures": [{ upload: Upload }, Array<Block>];
  "import.options": [Record<string, never>, Array<string>];
  "import.preview": [{ name: string, answers: Array<Answer> }, Preview];
  "import.store": [{ name: string, answers: Array<Answer>, isAccepted: boolean }, Receipt];
}

/**
 * It has no name yet if it may be a new version of one of those that are `alike`.
 */
export type AddedCourse = { name: string | null, alike: Array<CourseSummary>, };
/**
 * A second time through a course, in the other language.
 */
export type Again = { ending: Ending, passed: Array<boolean>, };
/**
 * An import's option, and its value.
 */
export type Answer = [string, string];
export type AtTable = Running | Suggestions;
export type BidKey = { value: number, bid: string, };
/**
 * An answer that is typed. Its value is `prefix` and then the text.
 */
export type Blank = { label: string, value: string, hint: string, option: string, prefix: string, };
export type Block = { note: Text, } | { heading: string, figures: Array<[string, Text]>, caveats: Array<string>, } | { svg: string, } | { heading: string, table: Grid, };
export type Card = { code: string, name: string, rank: string, suit: string, isRed: boolean, };
export type Change = { id: string, words: string, isInLog: boolean, };
export type Completions = { typed: string, words: Array<string>, };
export type CourseSummary = { name: string, title: string, passed: Array<boolean>, again: Again | null, isBundled: boolean, };
export type Deck = { rows: Array<Array<Card>>, handSize: number, };
/**
 * Each of the other readings of a form is in words, and as it would be typed.
 */
export type Doubt = { question: string, readings: Array<[string, Typed]>, };
/**
 * The name of a file that comes with the reply.
 */
export type Download = string;
/**
 * The ending of a language's files, or nothing if the language is to be detected.
 */
export type Ending = "rhai" | "clj" | "";
export type Envelope = { 
/**
 * How many letters of code fit on a line.
 */
columns: number, tongue: Tongue, name: string, args: object, };
export type Equities = { streets: Array<Street>, } | { lacking: string, };
/**
 * What an export holds.
 */
export type Exportable = "sessions" | "transactions" | "skat";
export type Field = { key: string, label: string, text: string, };
export type File = { path: string, size: number, };
/**
 * The first row is the header.
 */
export type Grid = { areNumbers: Array<boolean>, rows: Array<Array<Text>>, };
/**
 * The verdict is on the hand before. With a score, the drill is over.
 */
export type Hand = { title: string, hands: number, marks: Array<boolean>, verdict: Text, score: Text | null, groups: Array<Array<Card>>, hints: Array<string>, rule: Array<string>, suits: Array<SuitKeys>, pass: string, };
/**
 * A hand's place in its session, from 1, and the name that it had there.
 */
export type HandAt = { place: number, name: string, };
export type HandForm = { piles: Piles, won: string, lost: string, pot: string, position: string, note: string, };
export type HistoriesPreview = { names: Array<string>, } | { summary: Text, doubts: Array<Text>, hasNews: boolean, };
export type Lesson = { title: string, story: Text, step: number, ending: Ending, endings: Array<Ending>, task: Text, ideas: Text, hints: Array<Text>, solution: Text, starter: string, draft: string, passed: Passed | null, whichTime: Text | null, progress: Progress, };
export type ListedRate = { key: RateKey, price: string, words: string, };
export type NotedHand = { at: HandAt, form: HandForm, result: Text, };
/**
 * It has no value if that must be typed.
 * Another reading, with its total.
 */
export type Offer = { label: string, total: string | null, answers: Array<Answer>, };
export type OpenPrompt = { state: PromptState, history: Array<string>, };
/**
 * The answer that passes a step.
 */
export type Passed = { ending: Ending, text: string, };
/**
 * What is shown while a request runs. A `block` starts on a line of its own.
 */
export type Piece = { "text": Text } | { "block": Text } | { "document": Array<Block> } | { "edit": string } | { "clear": null };
/**
 * The codes of a poker hand's cards. `against` has one opponent's after another's.
 */
export type Piles = { own: Array<string>, board: Array<string>, against: Array<string>, };
export type Position = { course: string, step: number, ending: Ending, };
export type Preview = { 
/**
 * What has to be answered before anything is stored.
 */
choices: Array<Question>, 
/**
 * What may be accepted as it is read.
 */
doubts: Array<Question>, sentence: string | null, parts: Array<Blank>, headers: Array<string>, tables: Array<[string, Grid]>, summary: Text, hasNews: boolean, };
export type Progress = { steps: Array<StepMark>, next: number | null, praise: Text | null, };
export type PromptState = { label: string, ending: Ending, };
export type Question = { cause: string, offers: Array<Offer>, blank: Blank | null, };
export type RateKey = { currency: string, home: string, date: string, };
/**
 * A write that left the log as it was has no change.
 */
export type Receipt = { said: Text, change: Change | null, };
export type Reply = { "ok": unknown } | { "error": Text } | { "damage": Text };
export type Report = { years: Array<number>, document: Array<Block>, };
export type Row = { id: number, date: string, what: string, amount: Text, };
export type Running = { id: number, status: Text, isPaused: boolean, needsTime: boolean, };
export type Saved = Receipt | Doubt;
export type Script = { name: string, about: string, };
export type Seat = "forehand" | "middlehand" | "rearhand";
export type Sessions = { rows: Array<Row>, total: number, lastChange: Change | null, };
/**
 * The titles are those of all lists, and the bids all that there are. `sitting_out` has a seat
 * for each game and the next. With no stake of its own, it has the last list's, and no settlement.
 */
export type SkatList = { id: string, number: number, titles: Array<string>, players: Array<string>, table: Grid, points: Array<number>, totals: Array<number>, hasBonuses: boolean, calls: Array<string>, next: string, sittingOut: Array<number | null>, bids: Array<number>, stake: string | null, settlement: Text | null, };
export type StepMark = { id: string, function: string, isPassed: boolean, };
/**
 * One's own chances there, as percentages.
 */
export type Street = { name: string, equity: string, win: string, tie: string, };
export type Suggestions = { venues: Array<string>, stakes: Array<string>, currencies: Array<string>, };
export type SuitKeys = { suit: string, isRed: boolean, bids: Array<BidKey>, };
export type TakenIn = { receipt: Receipt, drafts: string | null, };
/**
 * Pieces of text, each after its class in the style sheet.
 */
export type Text = Array<[string, string]>;
export type Tongue = "en" | "de";
export type Trace = { steps: Array<TraceLine>, length: number, conclusion: Text, };
/**
 * It has a line only if it happened in the editor's text.
 */
export type TraceLine = { number: number, depth: number, words: Text, line: number | null, };
export type TransactionKind = "deposit" | "withdrawal" | "expense" | "bonus";
export type Transactions = { balance: Array<Block>, rows: Array<Row>, home: string | null, rates: Array<ListedRate>, };
/**
 * What was typed into a form, by the keys of a session's record.
 */
export type Typed = { [key in string]: string };
/**
 * What was typed into a step's editor since it was last checked.
 */
export type Unchecked = { step: number, ending: Ending, text: string, };
/**
 * A finding of lint's. Its place is in UTF-16 units, as the browser counts.
 */
export type Underline = { from: number, to: number, isWarning: boolean, message: string, };
/**
 * The files of hand histories that come with a request, one after another, and whose hands count.
 */
export type Upload = { sizes: Array<[string, number]>, player: string | null, };
export type Verdict = { isPassed: boolean, verdict: Text, progress: Progress, };
