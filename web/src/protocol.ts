// What the engine is asked, and what it answers. src/page/ is the other side.

/** Pieces of text, each with its class in the style sheet. */
export type Text = [style: string, piece: string][];

export interface Table {
  areNumbers: boolean[];
  /** The first is the header. */
  rows: Text[][];
}

export type Block =
  | { note: Text }
  | { heading: string; figures: [string, Text][]; caveats: string[] }
  | { svg: string }
  | { heading: string; table: Table };

/** What is shown while a request runs. A `block` starts on a line of its own. */
export type Piece = { text: Text } | { block: Text } | { document: Block[] } | { edit: string };

export type Tongue = "en" | "de";
/** The ending of a language's files, or nothing if the language is to be detected. */
export type Ending = "rhai" | "clj" | "";
export type Typed = Record<string, string>;

export interface Card {
  code: string;
  name: string;
  rank: string;
  suit: string;
  isRed: boolean;
}

export interface PromptState {
  label: string;
  ending: Ending;
}

export interface Position {
  course: string;
  step: number;
  ending: Ending;
}

export interface Progress {
  steps: { id: string; isPassed: boolean }[];
  next: number | null;
  praise: Text | null;
}

export interface Lesson {
  title: string;
  story: Text;
  step: number;
  ending: Ending;
  endings: Ending[];
  task: Text;
  ideas: Text;
  hints: Text[];
  solution: Text;
  draft: string;
  progress: Progress;
}

export interface Trace {
  steps: { number: number; depth: number; words: Text; line: number | null }[];
  length: number;
  conclusion: Text;
}

export interface Hand {
  title: string;
  hands: number;
  marks: boolean[];
  groups: Card[][];
  rule: string[];
  suits: { suit: string; isRed: boolean; bids: { value: number; bid: string }[] }[];
  pass: string;
}

export interface SkatList {
  title: string;
  players: string[];
  table: Table;
  calls: string[];
  next: string;
  keys: { isChoice: boolean; words: string[] }[];
}

export interface ListReply {
  list: SkatList | null;
  said: Text;
  isRefused: boolean;
}

export interface Row {
  id: number;
  date: string;
  what: string;
  amount: Text;
}

export interface Running {
  id: number;
  status: Text;
  isPaused: boolean;
}

export interface Suggestions {
  venues: string[];
  stakes: string[];
}

export interface Question {
  doubt: string;
  choices: { label: string; option: string; value: string | null }[];
}

export type Answer = [option: string, value: string];

export type Labels = Record<
  | "drill"
  | "advice"
  | "list"
  | "yourBid"
  | "hint"
  | "rule"
  | "next"
  | "again"
  | "tapTen"
  | "clear"
  | "seat"
  | "forehand"
  | "middlehand"
  | "rearhand"
  | "thinking"
  | "newList"
  | "endList"
  | "player"
  | "seating"
  | "isPlain"
  | "start"
  | "call"
  | "enter"
  | "correct"
  | "delete"
  | "cancel"
  | "undo"
  | "stake"
  | "usualStake"
  | "settle"
  | "print",
  string
>;

type None = Record<string, never>;
/** The name of a file that comes with the reply. */
type Download = string;

/** Each request's arguments and reply. */
export interface Requests {
  labels: [None, Labels];

  "prompt.open": [None, { state: PromptState; history: string[] }];
  "prompt.remember": [{ text: string }, null];
  "prompt.enter": [{ text: string }, PromptState];
  "prompt.complete": [{ text: string }, { typed: string; words: string[] }];
  "prompt.hint": [{ text: string }, string];

  "folder.scripts": [None, { name: string; about: string }[]];
  "folder.open": [{ name: string }, string];
  "folder.save": [{ name: string; text: string; mayReplace: boolean }, null];
  "folder.run": [{ name: string; text: string; args: string; input: string }, number];
  "folder.files": [None, { path: string; size: number }[]];
  "folder.upload": [{ name: string }, null];
  "folder.download": [{ path: string }, Download];
  "folder.delete": [{ path: string }, null];

  "learn.courses": [None, { name: string; title: string; passed: boolean[] }[]];
  "learn.add": [None, string];
  "learn.reset": [{ course: string }, null];
  "learn.open": [Partial<Position>, Lesson];
  "learn.check": [
    { at: Position; text: string },
    { isPassed: boolean; verdict: Text; progress: Progress },
  ];
  "learn.run": [{ at: Position; text: string }, Text | null];
  "learn.trace": [{ at: Position; text: string }, Trace];
  "learn.handIn": [{ at: Position }, Download];

  "drill.look": [None, Hand];
  "drill.hint": [None, Text];
  "drill.bid": [{ bid: string }, { marks: boolean[]; verdict: Text; score: Text | null }];

  "advice.deck": [None, { rows: Card[][]; handSize: number }];
  "advice.advise": [{ cards: string[]; seat: string }, Text];

  "list.look": [None, ListReply];
  "list.start": [{ names: string[]; isPlain: boolean }, ListReply];
  "list.record": [{ row: number | null; call: string }, ListReply];
  "list.delete": [{ row: number }, ListReply];
  "list.undo": [None, ListReply];
  "list.settle": [{ stake: string }, ListReply];

  "log.table": [None, Running | Suggestions];
  "log.sit": [{ typed: Typed }, Text];
  "log.rebuy": [{ amount: string }, Text];
  "log.pause": [None, Text];
  "log.resume": [None, Text];
  "log.cashOut": [{ amount: string; time: string }, Text];
  "log.lastChange": [None, string | null];
  "log.undo": [{ change: string }, Text];
  "log.sessions": [{ count: number }, { rows: Row[]; total: number }];
  "log.form": [{ id: number | null }, { key: string; label: string; text: string }[]];
  "log.save": [{ id: number | null; typed: Typed }, Text];
  "log.delete": [{ id: number }, Text];
  "log.report": [{ year: number | null }, { years: number[]; document: Block[] }];
  "log.transactions": [None, { balance: Block[]; rows: Row[]; kinds: string[] }];
  "log.transact": [{ kind: string; typed: Typed }, Text];
  "log.deleteTransaction": [{ id: number }, Text];
  "log.backup": [None, Download];
  "log.export": [{ what: "sessions" | "transactions" | "skat" }, Download];
  "log.merge": [{ name: string }, Text];

  "import.options": [None, string[]];
  "import.read": [
    { name: string; answers: Answer[]; isStored: boolean },
    { questions: Question[] } | { summary: Text; hasNews: boolean },
  ];
}

export type Reply = { ok: unknown } | { error: Text };

/** A `signal` is a blob's address, which the page revokes to say stop. */
export type ToWorker =
  | { kind: "start"; module: WebAssembly.Module; isStored: boolean; signal: string }
  | { kind: "ask"; envelope: string; upload: Uint8Array; signal: string };

export type FromWorker =
  | { kind: "ready"; storageFault: string | null }
  | { kind: "running" }
  | { kind: "piece"; piece: Piece }
  | { kind: "storing" }
  | { kind: "done"; reply: Reply; download: Uint8Array | undefined; hasWritten: boolean }
  | { kind: "died"; cause: string };
