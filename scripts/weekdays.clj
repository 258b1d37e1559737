;; Which day of the week pays best?
;;
;; It only reads your log. While that is empty, it shows a made-up month instead.

(defn made-up-month
  "The records outlive the throwaway log that they were added to."
  []
  (with-scratch-log
    (fn []
      (doseq [[day hours net] [[1 4 180] [2 6 -240] [5 3 35] [8 5 310] [9 7 95]
                               [15 4 -60] [19 2.5 -80] [22 5 225] [23 8 -130]]]
        (add-session {:date (add-days "2026-01-01" day) :hours hours :net net}))
      (sessions))))

(let [own (sessions)]
  (when (empty? own)
    (println "Your log is empty, so this is a made-up month."))
  ;; Currencies never add, so each gets a table of its own.
  (doseq [[_ history] (sort-by key (group-by :currency (or (seq own) (made-up-month))))]
    (println)
    (show (stats-by "weekday" history) [:weekday :sessions :profit :hourly])))
