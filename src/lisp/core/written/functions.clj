;; Functions of functions.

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
