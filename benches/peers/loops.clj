(println (loop [left 10000000 total 0]
           (if (> left 0) (recur (- left 1) (+ total left)) total)))
