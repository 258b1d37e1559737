;; Parts of collections.

(defn ffirst
  "The first item of the first item."
  [coll]
  (first (first coll)))

(defn fnext
  "The first item of `next`."
  [coll]
  (first (next coll)))

(defn nfirst
  "`next` of the first item."
  [coll]
  (next (first coll)))

(defn nnext
  "`next` of `next`."
  [coll]
  (next (next coll)))

(defn nthnext
  "The items after the first n; nil if there are none."
  [coll n]
  (seq (drop n coll)))

(defn nthrest
  "The items after the first n."
  [coll n]
  (if (pos? n) (drop n coll) coll))

(defn butlast
  "All but the last item; nil if that is none."
  [coll]
  (seq (drop-last coll)))
