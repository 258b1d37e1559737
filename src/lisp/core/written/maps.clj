;; Maps and sets.

(defn merge-with
  "The maps as one; f combines the values of a shared key."
  [f & maps]
  (when (some identity maps)
    (reduce (fn [all m] (reduce (fn [all [k v]] (if (contains? all k) (update all k f v) (assoc all k v))) (or all {}) m))
            maps)))

(defn select-keys
  "The map with only these keys."
  [map keys]
  (into (with-meta {} (meta map)) (keep #(find map %) keys)))

(defn update-vals
  "The map with f of each value."
  [map f]
  (reduce-kv (fn [m k v] (assoc m k (f v))) (if (or (nil? map) (sorted? map) (record? map)) (with-meta {} (meta map)) map) map))

(defn update-keys
  "The map with f of each key."
  [map f]
  (reduce-kv (fn [m k v] (assoc m (f k) v)) (with-meta {} (meta map)) map))

(defn clojure.set/union
  "The members of any of the sets."
  [& sets]
  (if sets (reduce (fn [a b] (if (< (count a) (count b)) (into b a) (into a b))) sets) #{}))

(defn clojure.set/intersection
  "The members of all the sets."
  [set & sets]
  (reduce (fn [a b] (let [[a b] (if (< (count b) (count a)) [b a] [a b])] (clojure.set/select #(contains? b %) a)))
          set sets))

(defn clojure.set/difference
  "The members of the first set that are in no other."
  [set & sets]
  (reduce (fn [a b] (if (and (set? b) (< (count a) (count b)))
                      (clojure.set/select #(not (contains? b %)) a)
                      (reduce disj a b)))
          set sets))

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

(defn clojure.set/select
  "The members for which pred holds."
  [pred set]
  (reduce #(if (pred %2) %1 (disj %1 %2)) set set))

(defn clojure.set/rename-keys
  "The map with new names for some keys."
  [map names]
  (reduce (fn [m [old new]] (if (contains? map old) (assoc m new (get map old)) m)) (apply dissoc map (keys names)) names))

(defn clojure.set/rename
  "The set of the maps, with new names for some keys."
  [maps names]
  (with-meta (set (map #(clojure.set/rename-keys % names) maps)) (meta maps)))

(defn clojure.set/project
  "The set of the maps, with only these keys."
  [maps keys]
  (with-meta (set (map #(select-keys % keys) maps)) (meta maps)))

(defn clojure.set/index
  "A map from what the maps have under these keys to the set of those that have it."
  [maps keys]
  (reduce #(update %1 (select-keys %2 keys) (fnil conj #{}) %2) {} maps))

(defn clojure.set/join
  "The merges of the maps of two sets that agree in their shared keys, or in those that `names` pairs."
  ([these those] (clojure.set/join these those (into {} (for [k (keys (first these)) :when (contains? (first those) k)] [k k]))))
  ([these those names]
   (let [found (group-by (fn [that] (map #(get that % nil) (vals names))) those)]
     (set (for [this these that (found (map #(get this % nil) (keys names)))] (merge this that))))))
