;; Code as data.

(defn macroexpand
  "The form, expanded until it is no macro's call."
  [form]
  (let [next (macroexpand-1 form)] (if (= next form) form (recur next))))

(defn clojure.edn/read-string
  "The first form in the text, as data; nil if there is none."
  ([text] (clojure.edn/read-string {} text))
  ([options text] (nth (read-all* (or text "")) 0 (:eof options))))

(defn clojure.walk/walk
  "outer of a collection of the same kind, whose items have been through inner."
  [inner outer form]
  (outer (cond (list? form) (placed-like* form (map inner form))
               (seq? form) (doall (map inner form))
               (map-entry? form) (first {(inner (key form)) (inner (val form))})
               (record? form) (reduce #(conj %1 (inner %2)) form form)
               (coll? form) (into (empty form) (map inner form))
               :else form)))

(defn clojure.walk/postwalk
  "The form with f of each of its parts, from the inside out."
  [f form]
  (clojure.walk/walk #(clojure.walk/postwalk f %) f form))

(defn clojure.walk/prewalk
  "The form with f of each of its parts, from the outside in."
  [f form]
  (clojure.walk/walk #(clojure.walk/prewalk f %) identity (f form)))

(defn clojure.walk/postwalk-replace
  "The form with each part that is a key of the map replaced, from the inside out."
  [replacements form]
  (clojure.walk/postwalk #(get replacements % %) form))

(defn clojure.walk/prewalk-replace
  "The same from the outside in."
  [replacements form]
  (clojure.walk/prewalk #(get replacements % %) form))

(defn clojure.walk/keywordize-keys
  "The form with every key that is a string made a keyword."
  [form]
  (clojure.walk/postwalk (fn [x] (if (map? x) (update-keys x #(if (string? %) (keyword %) %)) x)) form))

(defn clojure.walk/stringify-keys
  "The form with every key that is a keyword made a string."
  [form]
  (clojure.walk/postwalk (fn [x] (if (map? x) (update-keys x #(if (keyword? %) (name %) %)) x)) form))

(defn clojure.walk/macroexpand-all
  "The form with every macro in it expanded."
  [form]
  (clojure.walk/prewalk #(if (seq? %) (macroexpand %) %) form))

(defmacro doc
  "Prints how a function is called, and what it does."
  [name]
  `(println (doc* '~name)))

(defmacro source
  "Prints the code that defined a name."
  [name]
  `(println (source* '~name)))

(defmacro time
  "Prints how long the form takes, and gives its value."
  [form]
  `(let [began# (System/nanoTime) value# ~form]
     (prn (str "Elapsed time: " (/ (- (System/nanoTime) began#) 1e6) " msecs"))
     value#))
