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

(defn butlast
  "All but the last item; nil if that is none."
  [coll]
  (seq (drop-last coll)))

(defn replace
  "The items, with each that is a key of the map replaced; without a collection, a transducer."
  ([replacements] (map #(get replacements % %)))
  ([replacements coll] (cond->> (map #(get replacements % %) coll) (vector? coll) (into (empty coll)))))

(defn bounded-count
  "How many items there are, but of a lazy sequence at most n."
  [n coll]
  (count (if (counted? coll) coll (take n coll))))

(defn subseq
  "The items of a sorted collection whose keys pass the tests, as in (subseq set >= 3 < 7)."
  [sorted & bounds]
  (let [order (comparator-of* sorted)
        key-of (if (map? sorted) key identity)
        is-within (fn [item] (every? (fn [[test bound]] (test (order (key-of item) bound) 0)) (partition 2 bounds)))]
    (seq (take-while is-within (drop-while (complement is-within) sorted)))))

(defn rsubseq
  "The same items, last first."
  [sorted & bounds]
  (seq (reverse (apply subseq sorted bounds))))

(defn conj!
  "Like `conj`, for a transient."
  ([] (transient []))
  ([transient] transient)
  ([transient item] (change-in-place* transient conj item)))

(defn assoc!
  "Like `assoc`, for a transient."
  ([transient key value] (change-in-place* transient assoc key value))
  ([transient key value & more] (apply change-in-place* transient assoc key value more)))

(defn dissoc!
  "Like `dissoc`, for a transient."
  [transient & keys]
  (apply change-in-place* transient dissoc keys))

(defn disj!
  "Like `disj`, for a transient."
  [transient & members]
  (apply change-in-place* transient disj members))

(defn pop!
  "Like `pop`, for a transient."
  [transient]
  (change-in-place* transient pop))
