;; Sequences.

(defn interleave
  "The first item of each, then the second of each, and so on."
  [& colls]
  (if colls (apply mapcat list colls) ()))

(defn interpose
  "The items with the separator between them."
  ([separator] (comp (mapcat #(list separator %)) (drop 1)))
  ([separator coll] (drop 1 (interleave (repeat separator) coll))))

(defn replicate
  "An older name of (repeat n x)."
  [n x]
  (repeat n x))

(defn split-at
  "[(take n coll) (drop n coll)]."
  [n coll]
  [(take n coll) (drop n coll)])

(defn split-with
  "[(take-while pred coll) (drop-while pred coll)]."
  [pred coll]
  [(take-while pred coll) (drop-while pred coll)])

(defn tree-seq
  "Every node of a tree, depth first."
  [branch? children root]
  ((fn walk [node] (lazy-seq (cons node (when (branch? node) (mapcat walk (children node)))))) root))

(defn filterv
  "What `filter` gives, as a vector."
  [pred coll]
  (vec (filter pred coll)))

(defn distinct?
  "Whether no two are equal."
  [x & others]
  (set? (reduce #(if (contains? %1 %2) (reduced nil) (conj %1 %2)) #{x} others)))

(defn run!
  "Calls f on each item, and gives nil."
  [f coll]
  (doseq [item coll] (f item)))

(defn pmap
  "The same as `map`, since there are no threads."
  [f coll & colls]
  (apply map f coll colls))

(defn random-sample
  "Each item with this chance."
  ([chance] (filter (fn [_] (< (rand) chance))))
  ([chance coll] (filter (fn [_] (< (rand) chance)) coll)))
