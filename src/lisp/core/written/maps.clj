;; Maps and sets.

(defn merge-with
  "The maps as one; f combines the values of a shared key."
  [f & maps]
  (when (some identity maps)
    (reduce (fn [all m] (reduce-kv (fn [all k v] (if (contains? all k) (update all k f v) (assoc all k v))) (or all {}) m))
            maps)))

(defn select-keys
  "The map with only these keys."
  [map keys]
  (into {} (keep #(find map %) keys)))

(defn update-vals
  "The map with f of each value."
  [map f]
  (reduce-kv (fn [m k v] (assoc m k (f v))) (if (vector? map) [] {}) map))

(defn update-keys
  "The map with f of each key."
  [map f]
  (reduce-kv (fn [m k v] (assoc m (f k) v)) {} map))

(defn clojure.set/union
  "The members of any of the sets."
  [& sets]
  (if sets (reduce (fn [a b] (if (< (count a) (count b)) (into b a) (into a b))) sets) #{}))

(defn clojure.set/intersection
  "The members of all the sets."
  [set & sets]
  (reduce (fn [a b] (let [[a b] (if (< (count b) (count a)) [b a] [a b])]
                      (reduce #(if (contains? b %2) %1 (disj %1 %2)) a a)))
          set sets))

(defn clojure.set/difference
  "The members of the first set that are in no other."
  [set & sets]
  (reduce #(reduce disj %1 %2) set sets))

(defn clojure.set/subset?
  "Whether every member of the first set is in the second."
  [part whole]
  (and (<= (count part) (count whole)) (every? #(contains? whole %) part)))

(defn clojure.set/superset?
  "Whether the first set has every member of the second."
  [whole part]
  (clojure.set/subset? part whole))

(defn clojure.set/map-invert
  "The map from its values to its keys."
  [map]
  (reduce-kv (fn [m k v] (assoc m v k)) {} map))
