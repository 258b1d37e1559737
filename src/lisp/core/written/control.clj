;; The core macros.

(defmacro ns
  "Names the namespace; (:require …) clauses load libraries."
  [name & clauses]
  `(do (in-ns '~name)
       ~@(map (fn [[kind & libraries]]
                (case kind
                  :require `(apply require '~libraries)
                  :use `(apply use '~libraries)
                  :import `(import ~@libraries)
                  (:refer-clojure :gen-class) nil
                  (left-out* kind)))
              (filter sequential? clauses))
       nil))

(defmacro import
  "Lets classes be named without their package."
  [& classes]
  `(run! import* '~(map #(if (and (seq? %) (= 'quote (first %))) (second %) %) classes)))

(defn one-binding*
  ""
  [macro binding]
  (if (and (vector? binding) (= 2 (count binding)))
    binding
    (throw (IllegalArgumentException. (str macro " takes exactly one name and one value in its brackets")))))

(defmacro defonce
  "Like `def`, unless the name has been defined already."
  [name value]
  `(when-not (bound? (def ~(with-meta name nil))) (def ~name ~value)))

(defmacro declare
  "Makes names usable before they are defined."
  [& names]
  `(do ~@(map #(list 'def %) names)))

(defmacro comment
  "Ignores its body and gives nil."
  [& body]
  nil)

(defmacro when
  "Runs the body if the test holds; otherwise nil."
  [test & body]
  (list 'if test (cons 'do body)))

(defmacro when-not
  "Runs the body unless the test holds."
  [test & body]
  (list 'if test nil (cons 'do body)))

(defmacro if-not
  "`if` with its branches swapped."
  [test then & else]
  `(if (not ~test) ~then ~@else))

(defmacro cond
  "The value after the first test that holds; :else always does."
  [& clauses]
  (reduce (fn [else [test then]] (list 'if test then else)) nil (reverse (partition 2 (cond-clauses* clauses)))))

(defmacro case
  "The result after the constant that equals the value; a last odd form is the default."
  [value & clauses]
  (let [v (gensym)
        equals (fn [constant] `(= ~v '~constant))]
    `(let [~v ~value]
       (cond ~@(mapcat (fn [[test then]] [(if (seq? test) `(or ~@(map equals test)) (equals test)) then])
                       (partition 2 clauses))
             :else ~(if (odd? (count clauses))
                      (last clauses)
                      `(throw (IllegalArgumentException. (str "No matching clause: " ~v))))))))

(defmacro condp
  "The result after the first test for which (pred test value) holds."
  [pred value & clauses]
  (let [p (gensym) v (gensym)
        chain (fn chain [[test then f :as left]]
                (cond (empty? left) `(throw (IllegalArgumentException. (str "No matching clause: " ~v)))
                      (nil? (next left)) test
                      (= then :>>) `(if-let [found# (~p ~test ~v)] (~f found#) ~(chain (drop 3 left)))
                      :else `(if (~p ~test ~v) ~then ~(chain (drop 2 left)))))]
    `(let [~p ~pred ~v ~value] ~(chain clauses))))

(defmacro if-let
  "`then`, with a name for the test's value, if it holds."
  [binding then & else]
  (let [[name test] (one-binding* "if-let" binding)]
    `(let [value# ~test] (if value# (let [~name value#] ~then) ~@else))))

(defmacro when-let
  "Runs the body, with a name for the test's value, if it holds."
  [binding & body]
  `(if-let ~(one-binding* "when-let" binding) (do ~@body)))

(defmacro if-some
  "Like `if-let`, but only nil fails the test."
  [binding then & else]
  (let [[name test] (one-binding* "if-some" binding)]
    `(let [value# ~test] (if (some? value#) (let [~name value#] ~then) ~@else))))

(defmacro when-some
  "Like `when-let`, but only nil fails the test."
  [binding & body]
  `(if-some ~(one-binding* "when-some" binding) (do ~@body)))

(defmacro when-first
  "Runs the body, with a name for the collection's first item, if it has one."
  [binding & body]
  (let [[name coll] (one-binding* "when-first" binding)]
    `(when-let [items# (seq ~coll)] (let [~name (first items#)] ~@body))))

(defmacro ->
  "Passes x through the forms as their first argument."
  [x & forms]
  (reduce (fn [x form] (placed-like* form (if (seq? form) `(~(first form) ~x ~@(rest form)) (list form x)))) x forms))

(defmacro ->>
  "Passes x through the forms as their last argument."
  [x & forms]
  (reduce (fn [x form] (placed-like* form (if (seq? form) `(~@form ~x) (list form x)))) x forms))

(defmacro as->
  "Passes x through the forms under a name."
  [x name & forms]
  `(let [~name ~x ~@(mapcat #(list name %) forms)] ~name))

(defmacro cond->
  "Like `->`, through only the forms whose test holds."
  [x & clauses]
  (let [v (gensym)] `(as-> ~x ~v ~@(map (fn [[test form]] `(if ~test (-> ~v ~form) ~v)) (partition 2 clauses)))))

(defmacro cond->>
  "Like `->>`, through only the forms whose test holds."
  [x & clauses]
  (let [v (gensym)] `(as-> ~x ~v ~@(map (fn [[test form]] `(if ~test (->> ~v ~form) ~v)) (partition 2 clauses)))))

(defmacro some->
  "Like `->`, but stops at the first nil."
  [x & forms]
  (let [v (gensym)] `(as-> ~x ~v ~@(map (fn [form] `(if (nil? ~v) nil (-> ~v ~form))) forms))))

(defmacro some->>
  "Like `->>`, but stops at the first nil."
  [x & forms]
  (let [v (gensym)] `(as-> ~x ~v ~@(map (fn [form] `(if (nil? ~v) nil (->> ~v ~form))) forms))))

(defmacro ..
  "Calls each member on the result of the one before."
  [x & members]
  (reduce (fn [x member] `(. ~x ~member)) x members))

(defmacro doto
  "Passes x to each form as its first argument, then gives x."
  [x & forms]
  (let [v (gensym)] `(let [~v ~x] ~@(map (fn [form] `(-> ~v ~form)) forms) ~v)))

(defmacro dotimes
  "Runs the body with the name at 0, 1, … up to below n."
  [binding & body]
  (let [[name n] (one-binding* "dotimes" binding)]
    `(doseq [~name (range (long ~n))] ~@body)))

(defmacro while
  "Runs the body for as long as the test holds."
  [test & body]
  `(loop [] (when ~test ~@body (recur))))

(defmacro lazy-seq
  "A sequence whose body runs when its first item is needed."
  [& body]
  `(lazy-seq* (fn [] ~@body)))

(defmacro lazy-cat
  "Like `concat`, but each collection is evaluated only when it is reached."
  [& colls]
  `(concat ~@(map (fn [coll] `(lazy-seq ~coll)) colls)))

(defmacro assert
  "Throws an AssertionError unless the test holds."
  [test & message]
  `(when-not ~test
     (throw (AssertionError. (str "Assert failed: " ~@(interleave message ["\n"]) (pr-str '~test))))))

(defmacro with-out-str
  "What the body prints, as a string."
  [& body]
  `(binding [*out* :out] (with-out-str* (fn [] ~@body))))
