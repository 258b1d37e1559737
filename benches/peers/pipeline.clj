(println (reduce (fn [total n] (+ total n)) 0
                 (filter #(< (rem % 5) 2) (map #(* % 3) (range 1000000)))))
