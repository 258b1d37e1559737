// The page's own words on the welcome and the Skat screens, and those that any screen may show.

import type { Tongue } from "./protocol.ts";
import { recall } from "./remembered.ts";

const WORDS = {
  main: ["Main", "Hauptmenü"],
  prompt: ["Prompt", "Konsole"],
  learn: ["Learn", "Lernen"],
  skat: ["Skat", "Skat"],
  log: ["Log", "Tagebuch"],

  drill: ["Practise", "Üben"],
  advice: ["Advice", "Rat"],
  list: ["List", "Liste"],
  language: ["Language", "Sprache"],

  yourBid: ["Your bid?", "Was reizt du?"],
  hint: ["Hint", "Tipp"],
  rule: ["The rule", "Die Regel"],
  next: ["Next hand", "Nächstes Blatt"],
  again: ["Play again", "Noch einmal"],

  tapTen: ["Tap your ten cards", "Tippe deine zehn Karten an"],
  clear: ["Clear", "Leeren"],
  seat: ["Your seat", "Dein Platz"],
  forehand: ["Forehand", "Vorhand"],
  middlehand: ["Middlehand", "Mittelhand"],
  rearhand: ["Rearhand", "Hinterhand"],
  thinking: ["Trying out deals…", "Verteilungen werden durchgespielt …"],

  newList: ["New list", "Neue Liste"],
  player: ["Player", "Spieler"],
  seating: [
    "Three or four names, in the order in which they deal.",
    "Drei oder vier Namen, in der Reihenfolge des Gebens.",
  ],
  isPlain: ["Count only the games' values", "Nur die Spielwerte zählen"],
  start: ["Start the list", "Liste beginnen"],
  withdraw: ["Take this list back", "Liste zurücknehmen"],
  withdrawn: ["Taken back", "Zurückgenommen"],
  rename: ["Correct a name", "Namen korrigieren"],
  name: ["Name", "Name"],
  seatsStay: ["Each seat keeps its games.", "Jeder Platz behält seine Spiele."],
  saveNames: ["Save the names", "Namen speichern"],
  standings: ["Standings", "Stand"],
  lists: ["Open another list", "Andere Liste öffnen"],
  isOver: [
    "This list is over. Games are entered and corrected in the latest one.",
    "Diese Liste ist beendet. Eingetragen und korrigiert wird in der neuesten.",
  ],
  call: ["The game, as it is called", "Das Spiel, wie es angesagt wird"],
  more: ["more…", "mehr …"],
  bid: ["bid…", "gereizt …"],
  enter: ["Enter", "Eintragen"],
  replace: ["Replace game", "Ersetze Spiel"],
  game: ["Game", "Spiel"],
  entered: ["Entered", "Eingetragen"],
  corrected: ["Corrected", "Korrigiert"],
  deleted: ["Deleted", "Gestrichen"],
  tapNumber: [
    "Tap a game's number to correct or delete it.",
    "Tippe auf die Nummer eines Spiels, um es zu korrigieren oder zu streichen.",
  ],
  correct: ["Correct game", "Korrigiere Spiel"],
  delete: ["Delete", "Streichen"],
  cancel: ["Cancel", "Abbrechen"],
  points: ["Game points, without bonuses", "Spielpunkte, ohne Zuschläge"],
  stake: ["Stake for a point", "Einsatz je Punkt"],
  cent: ["cent", "Cent"],
  settle: ["Settle", "Abrechnen"],
  print: ["Print", "Drucken"],

  undo: ["Undo", "Rückgängig"],
  undone: ["Undone", "Rückgängig gemacht"],
  putBack: ["Put back", "Wiederherstellen"],
  isBack: ["Put back", "Wiederhergestellt"],
  close: ["Close", "Schließen"],
  error: ["error", "Fehler"],
  stop: ["Stop", "Stopp"],
  reload: ["Reload", "Neu laden"],
  unreadable: [
    "the log cannot be read",
    "die gespeicherten Listen lassen sich nicht lesen; unter Tagebuch steht, was zu tun ist",
  ],
  overtaken: [
    "nothing was stored: another tab wrote in the meantime; try again",
    "nichts wurde gespeichert: ein anderer Tab war schneller; versuche es noch einmal",
  ],
  full: [
    "nothing was stored: the browser's storage is full; download a backup, and delete some files",
    "nichts wurde gespeichert: der Speicher des Browsers ist voll",
  ],
  lost: [
    "nothing was stored: the browser has cut this page off from its storage. Reload, and try again; what you typed is kept",
    "nichts wurde gespeichert: der Browser hat die Seite von ihrem Speicher getrennt. Lade neu und versuche es noch einmal; deine Eingaben bleiben erhalten",
  ],
  unkept: [
    "Nothing is being kept, as the browser refuses storage. The log and your progress will be gone when this tab closes. Allow this site to store data, or download a backup under Log before you leave.",
    "Nichts wird gespeichert, denn der Browser verweigert es. Die Listen sind weg, wenn dieser Tab geschlossen wird. Erlaube der Seite, Daten zu speichern.",
  ],
  restarted: ["the engine had to be started again", "das Programm musste neu starten"],
  lastIsLost: [
    "Lost are the prompt's variables and functions, and whatever this last action wrote. The log, your files and your progress are as they were before it.",
    "Der letzte Schritt wurde nicht gespeichert; alles andere ist noch da.",
  ],
  allIsLost: [
    "Since nothing was stored, all that it held is lost.",
    "Da nichts gespeichert wird, ist alles Bisherige verloren.",
  ],
} satisfies Record<string, Both>;

/** In English and in German. */
export type Both = [string, string];

/** That of the screen in view. Only the welcome and the Skat screens have German. */
export function tongue(): Tongue {
  const isGerman = (recall("tongue") ?? navigator.language).startsWith("de");
  return isGerman && /^#(skat|welcome)/.test(location.hash) ? "de" : "en";
}

export function pick([english, german]: Both): string {
  return tongue() === "de" ? german : english;
}

export function say(name: keyof typeof WORDS): string {
  return pick(WORDS[name]);
}
