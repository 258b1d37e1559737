//! The core macros, written in the Lisp itself.

use super::{Definition, macro_};

#[rustfmt::skip]
pub static MACROS: &[Definition] = &[
    macro_("ns", "name & clauses", "Names the namespace; (:require …) clauses load libraries.",
        "`(do (in-ns '~name)
              ~@(map (fn [[kind & libraries]]
                       (case kind
                         :require `(apply require '~libraries)
                         :use `(apply use '~libraries)
                         (:refer-clojure :gen-class) nil
                         (throw (UnsupportedOperationException. (str kind \" is not supported in cardsh's Lisp\")))))
                     (filter seq? clauses))
              nil)"),
    macro_("declare", "& names", "Makes names usable before they are defined.",
        "`(do ~@(map #(list 'def %) names))"),
    macro_("comment", "& body", "Ignores its body and gives nil.", "nil"),
    macro_("when", "test & body", "Runs the body if the test holds; otherwise nil.",
        "(list 'if test (cons 'do body))"),
    macro_("when-not", "test & body", "Runs the body unless the test holds.",
        "(list 'if test nil (cons 'do body))"),
    macro_("if-not", "test then & else", "`if` with its branches swapped.",
        "`(if (not ~test) ~then ~@else)"),
    macro_("cond", "& clauses", "The value after the first test that holds; :else always does.",
        "(if (odd? (count clauses))
           (throw (IllegalArgumentException. \"cond needs a value after every test\"))
           (reduce (fn [else [test then]] (list 'if test then else)) nil (reverse (partition 2 clauses))))"),
    macro_("case", "value & clauses", "The result after the constant that equals the value; a last odd form is the default.",
        "(let [v (gensym)
               equals (fn [constant] `(= ~v '~constant))]
           `(let [~v ~value]
              (cond ~@(mapcat (fn [[test then]] [(if (seq? test) `(or ~@(map equals test)) (equals test)) then])
                              (partition 2 clauses))
                    :else ~(if (odd? (count clauses))
                             (last clauses)
                             `(throw (IllegalArgumentException. (str \"No matching clause: \" ~v)))))))"),
    macro_("condp", "pred value & clauses", "The result after the first test for which (pred test value) holds.",
        "(let [p (gensym) v (gensym)
               chain (fn chain [[test then f :as left]]
                       (cond (empty? left) `(throw (IllegalArgumentException. (str \"No matching clause: \" ~v)))
                             (nil? (next left)) test
                             (= then :>>) `(if-let [found# (~p ~test ~v)] (~f found#) ~(chain (drop 3 left)))
                             :else `(if (~p ~test ~v) ~then ~(chain (drop 2 left)))))]
           `(let [~p ~pred ~v ~value] ~(chain clauses)))"),
    macro_("if-let", "[name test] then & else", "`then`, with a name for the test's value, if it holds.",
        "`(let [value# ~test] (if value# (let [~name value#] ~then) ~@else))"),
    macro_("when-let", "binding & body", "Runs the body, with a name for the test's value, if it holds.",
        "`(if-let ~binding (do ~@body))"),
    macro_("if-some", "[name test] then & else", "Like `if-let`, but only nil fails the test.",
        "`(let [value# ~test] (if (some? value#) (let [~name value#] ~then) ~@else))"),
    macro_("when-some", "binding & body", "Like `when-let`, but only nil fails the test.",
        "`(if-some ~binding (do ~@body))"),
    macro_("->", "x & forms", "Passes x through the forms as their first argument.",
        "(reduce (fn [x form] (placed-like* form (if (seq? form) `(~(first form) ~x ~@(rest form)) (list form x)))) x forms)"),
    macro_("->>", "x & forms", "Passes x through the forms as their last argument.",
        "(reduce (fn [x form] (placed-like* form (if (seq? form) `(~@form ~x) (list form x)))) x forms)"),
    macro_("as->", "x name & forms", "Passes x through the forms under a name.",
        "`(let [~name ~x ~@(mapcat #(list name %) forms)] ~name)"),
    macro_("cond->", "x & clauses", "Like `->`, through only the forms whose test holds.",
        "(let [v (gensym)] `(as-> ~x ~v ~@(map (fn [[test form]] `(if ~test (-> ~v ~form) ~v)) (partition 2 clauses))))"),
    macro_("cond->>", "x & clauses", "Like `->>`, through only the forms whose test holds.",
        "(let [v (gensym)] `(as-> ~x ~v ~@(map (fn [[test form]] `(if ~test (->> ~v ~form) ~v)) (partition 2 clauses))))"),
    macro_("some->", "x & forms", "Like `->`, but stops at the first nil.",
        "(let [v (gensym)] `(as-> ~x ~v ~@(map (fn [form] `(if (nil? ~v) nil (-> ~v ~form))) forms)))"),
    macro_("some->>", "x & forms", "Like `->>`, but stops at the first nil.",
        "(let [v (gensym)] `(as-> ~x ~v ~@(map (fn [form] `(if (nil? ~v) nil (->> ~v ~form))) forms)))"),
    macro_("doto", "x & forms", "Passes x to each form as its first argument, then gives x.",
        "(let [v (gensym)] `(let [~v ~x] ~@(map (fn [form] `(-> ~v ~form)) forms) ~v))"),
    macro_("dotimes", "[name n] & body", "Runs the body with the name at 0, 1, … up to below n.",
        "`(doseq [~name (range (long ~n))] ~@body)"),
    macro_("while", "test & body", "Runs the body for as long as the test holds.",
        "`(loop [] (when ~test ~@body (recur)))"),
    macro_("lazy-seq", "& body", "A sequence whose body runs when its first item is needed.",
        "`(lazy-seq* (fn [] ~@body))"),
    macro_("lazy-cat", "& colls", "Like `concat`, but each collection is evaluated only when it is reached.",
        "`(concat ~@(map (fn [coll] `(lazy-seq ~coll)) colls))"),
    macro_("assert", "test & message", "Throws an AssertionError unless the test holds.",
        "`(when-not ~test
            (throw (AssertionError. (str \"Assert failed: \" ~@(interleave message [\"\\n\"]) (pr-str '~test)))))"),
    macro_("with-out-str", "& body", "What the body prints, as a string.",
        "`(with-out-str* (fn [] ~@body))"),
];
