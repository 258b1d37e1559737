;; Where text goes, and `clojure.pprint`.

(def *out*
  "Where printing goes. Bind it to *err* to print there."
  :out)

(def *err*
  "The error output."
  :err)

(def *in*
  "Where `read-line` reads."
  :in)

(defmacro with-in-str
  "Runs the body with `read-line` reading the text."
  [text & body]
  `(let [left# (atom (map second (re-seq #"(?s)(?=.)([^\r\n]*)(?:\r?\n|\r|\z)" ~text)))]
     (binding [*in* #(ffirst (swap-vals! left# rest))] ~@body)))

(def clojure.pprint/*print-right-margin*
  "How long `pprint` lets a line be."
  72)

(defn laid-out*
  ""
  [x column closers]
  (let [fits (fn [text column closers] (<= (+ column (count text) closers) (or clojure.pprint/*print-right-margin* ##Inf)))
        new-line (fn [column] (apply str "\n" (repeat column " ")))
        flat (pr-str (clojure.walk/prewalk #(if (record? %) (apply array-map (apply concat %)) %) x))
        [open close] (cond (map? x) ["{" "}"] (set? x) ["#{" "}"] (vector? x) ["[" "]"] :else ["(" ")"])
        inner (+ column (count open))
        entry (fn [[k v] closers]
                (let [one-line (str (laid-out* k ##-Inf 0) " " (laid-out* v ##-Inf 0))]
                  (if (fits one-line inner closers)
                    one-line
                    (str (laid-out* k inner 1) (new-line inner) (laid-out* v inner closers)))))
        part (if (map? x) entry #(laid-out* %1 inner %2))]
    (if (or (not (coll? x)) (fits flat column closers))
      flat
      (let [between (if (map? x) 2 1)
            parts (map part x (concat (repeat (dec (count x)) between) [(inc closers)]))]
        (str open (clojure.string/join (str (when (map? x) ",") (new-line inner)) parts) close)))))

(defn clojure.pprint/pprint
  "Prints the value so that it reads back, on several lines if it is long."
  [x]
  (println (laid-out* x 0 0)))

(defn clojure.pprint/print-table
  "Prints maps as a table, with these keys or those of the first."
  ([rows] (clojure.pprint/print-table (keys (first rows)) rows))
  ([keys rows]
   (when (seq rows)
     (let [widths (for [k keys] (apply max (count (str k)) (map #(count (str (get % k nil))) rows)))
           padded (fn [width cell] (str (.repeat " " (- width (count (str cell)))) cell))
           line (fn [cells] (str "| " (clojure.string/join " | " (map padded widths cells)) " |"))]
       (newline)
       (println (line keys))
       (println (str "|-" (clojure.string/join "-+-" (map #(.repeat "-" %) widths)) "-|"))
       (doseq [row rows] (println (line (map #(get row % nil) keys))))))))
