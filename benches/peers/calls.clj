(defn ways [steps]
  (if (< steps 2) 1 (+ (ways (- steps 1)) (ways (- steps 2)))))
(println (ways 30))
