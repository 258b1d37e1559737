;; Functions of functions, and tests of a value's kind.

(defn every-pred
  "A function that holds where all the predicates do."
  [pred & preds]
  (fn [& xs] (every? #(every? % xs) (cons pred preds))))

(defn some-fn
  "A function that gives the first result that holds."
  [pred & preds]
  (fn [& xs] (reduce (fn [_ found] (if found (reduced found) found)) nil (for [p (cons pred preds) x xs] (p x)))))

(defn trampoline
  "Calls f, then its result for as long as that is a function."
  [f & args]
  (loop [result (apply f args)] (if (fn? result) (recur (result)) result)))

(defn comparator
  "A comparator that gives numbers, from one that says whether a comes before b."
  [before?]
  (fn [a b] (cond (before? a b) -1 (before? b a) 1 :else 0)))

(defn any?
  "True, whatever x is."
  [x]
  true)

(defn ifn?
  "Whether x can be called, as a keyword, a map or a vector can."
  [x]
  (instance? clojure.lang.IFn x))

(defn seqable?
  "Whether `seq` takes x."
  [x]
  (or (nil? x) (string? x) (coll? x)))

(defn associative?
  "Whether x is a map or a vector."
  [x]
  (or (map? x) (vector? x)))

(defn counted?
  "Whether x knows its count without being walked."
  [x]
  (instance? clojure.lang.Counted x))

(defn indexed?
  "Whether x is a vector."
  [x]
  (vector? x))

(defn reversible?
  "Whether `rseq` takes x."
  [x]
  (or (vector? x) (sorted? x)))

(defn decimal?
  "False, since there are no big decimals."
  [x]
  false)

(defn ident?
  "Whether x is a keyword or a symbol."
  [x]
  (or (keyword? x) (symbol? x)))

(defn simple-ident?
  "Whether x is a keyword or a symbol without a namespace."
  [x]
  (and (ident? x) (nil? (namespace x))))

(defn qualified-ident?
  "Whether x is a keyword or a symbol with a namespace."
  [x]
  (and (ident? x) (some? (namespace x))))

(defn simple-keyword?
  "Whether x is a keyword without a namespace."
  [x]
  (and (keyword? x) (nil? (namespace x))))

(defn qualified-keyword?
  "Whether x is a keyword with a namespace."
  [x]
  (and (keyword? x) (some? (namespace x))))

(defn simple-symbol?
  "Whether x is a symbol without a namespace."
  [x]
  (and (symbol? x) (nil? (namespace x))))

(defn qualified-symbol?
  "Whether x is a symbol with a namespace."
  [x]
  (and (symbol? x) (some? (namespace x))))
