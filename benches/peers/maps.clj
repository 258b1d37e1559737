(defn tally [n]
  (loop [i 0 counts {}]
    (if (< i n)
      (let [k (mod (* i 7919) 50021)]
        (recur (inc i) (assoc counts k (+ (get counts k 0) i))))
      counts)))
(def words (mapv #(str "w" (mod (* % 31) 5003)) (range 300000)))
(println (reduce + (vals (tally 1000000)))
         (count (reduce (fn [seen word] (update seen word (fnil inc 0))) {} words)))
