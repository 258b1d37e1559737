(defn step [[wins losses] {:keys [net hours]}]
  (if (pos? net) [(+ wins hours) losses] [wins (+ losses hours)]))
(defn total [[first & more] sum]
  (if first (recur more (+ sum first)) sum))
(let [[wins losses] (reduce step [0 0] (for [i (range 1000000)] {:net (- (mod i 7) 3) :hours (mod i 5)}))]
  (println wins losses (total (range 500000) 0)))
