;; Transducers. `map*1` is what `map` of one argument gives.

(defn completing
  "A reducing function that can also be called with its result alone."
  ([f] (completing f identity))
  ([f finish] (fn ([] (f)) ([result] (finish result)) ([result item] (f result item)))))

(defn unreduced
  "x, or what it holds if it came from `reduced`."
  [x]
  (if (reduced? x) @x x))

(defn ensure-reduced
  "(reduced x), unless it is that already."
  [x]
  (if (reduced? x) x (reduced x)))

(defn transduce
  "Like `reduce`, with the items passed through a transducer."
  ([xform f coll] (transduce xform f (f) coll))
  ([xform f start coll] (let [step (xform f)] (step (reduce step start coll)))))

(defn into*3
  ""
  [to xform from]
  (transduce xform conj to from))

(defn sequence
  "The items as a sequence, perhaps passed lazily through a transducer."
  ([coll] (or (seq coll) ()))
  ([xform coll]
   (let [step (xform conj)]
     ((fn more [items]
        (lazy-seq
          (loop [items (seq items)]
            (let [made (if items (step [] (first items)) (reduced []))]
              (cond (reduced? made) (step @made)
                    (empty? made) (recur (next items))
                    :else (concat made (more (rest items))))))))
      coll)))
  ([xform coll & colls]
   (sequence (fn [rf] (let [step (xform rf)] (stepping* step #(apply step %1 %2)))) (apply map vector coll colls))))

(defn eduction
  "Like `sequence`, through any number of transducers."
  [& xforms-and-coll]
  (sequence (apply comp (butlast xforms-and-coll)) (last xforms-and-coll)))

(defn stepping*
  ""
  [rf step]
  (fn ([] (rf)) ([result] (rf result)) ([result item] (step result item))))

(defn cat
  "A transducer that passes on the items of each item."
  [rf]
  (let [step (fn [result item] (let [next (rf result item)] (if (reduced? next) (reduced next) next)))]
    (stepping* rf #(reduce step %1 %2))))

(defn map*1
  ""
  [f]
  (fn [rf]
    (fn ([] (rf))
        ([result] (rf result))
        ([result item] (rf result (f item)))
        ([result item & items] (rf result (apply f item items))))))

(defn mapcat*1
  ""
  [f]
  (comp (map f) cat))

(defn filter*1
  ""
  [pred]
  (fn [rf] (stepping* rf #(if (pred %2) (rf %1 %2) %1))))

(defn remove*1
  ""
  [pred]
  (filter (complement pred)))

(defn keep*1
  ""
  [f]
  (comp (map f) (remove nil?)))

(defn map-indexed*1
  ""
  [f]
  (fn [rf] (let [index (volatile! -1)] (stepping* rf #(rf %1 (f (vswap! index inc) %2))))))

(defn keep-indexed*1
  ""
  [f]
  (comp (map-indexed f) (remove nil?)))

(defn take*1
  ""
  [n]
  (fn [rf]
    (let [left (volatile! n)]
      (stepping* rf (fn [result item]
                      (let [result (if (pos? @left) (rf result item) result)]
                        (if (pos? (vswap! left dec)) result (ensure-reduced result))))))))

(defn drop*1
  ""
  [n]
  (fn [rf] (let [left (volatile! n)] (stepping* rf #(if (pos? @left) (do (vswap! left dec) %1) (rf %1 %2))))))

(defn take-while*1
  ""
  [pred]
  (fn [rf] (stepping* rf #(if (pred %2) (rf %1 %2) (reduced %1)))))

(defn drop-while*1
  ""
  [pred]
  (fn [rf] (let [drops (volatile! true)] ((remove #(vreset! drops (and @drops (pred %)))) rf))))

(defn take-nth*1
  ""
  [n]
  (fn [rf] (let [index (volatile! -1)] ((filter (fn [_] (zero? (rem (vswap! index inc) n)))) rf))))

(defn distinct*0
  ""
  []
  (fn [rf] (let [seen (volatile! #{})] ((filter #(and (not (contains? @seen %)) (vswap! seen conj %))) rf))))

(defn dedupe*0
  ""
  []
  (fn [rf] (let [before (volatile! nil)] ((filter #(not= @before (vreset! before [%]))) rf))))

(defn gathering*
  ""
  [rf run step]
  (fn ([] (rf))
      ([result] (rf (if (empty? @run) result (unreduced (rf result (first (reset-vals! run [])))))))
      ([result item] (step result item))))

(defn partition-all*1
  ""
  [n]
  (fn [rf]
    (let [run (volatile! [])]
      (gathering* rf run #(if (= n (count (vswap! run conj %2))) (rf %1 (first (reset-vals! run []))) %1)))))

(defn partition-by*1
  ""
  [f]
  (fn [rf]
    (let [run (volatile! []) before (volatile! nil)]
      (gathering* rf run (fn [result item]
                           (let [goes-on (= @before (vreset! before (f item)))
                                 result (if (or goes-on (empty? @run)) result (rf result (first (reset-vals! run []))))]
                             (when-not (reduced? result) (vswap! run conj item))
                             result))))))
