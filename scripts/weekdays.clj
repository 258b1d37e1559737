;; Which day of the week pays best? A question that no built-in answers.
;;
;; It only reads your log. While that is empty, it shows a made-up month instead.

(def day-names ["Monday" "Tuesday" "Wednesday" "Thursday" "Friday" "Saturday" "Sunday"])

(defn weekday
  "0 for Monday up to 6 for Sunday, by Zeller's congruence."
  [session]
  (let [[year month day] (map parse-long (re-seq #"\d+" (:date session)))
        ;; Zeller counts January and February as the last months of the year before.
        [year month] (if (< month 3) [(dec year) (+ month 12)] [year month])
        leap-days (+ (quot year 4) (- (quot year 100)) (quot year 400))]
    (mod (+ day (quot (* 13 (inc month)) 5) year leap-days 5) 7)))

(defn made-up-month
  "The records outlive the throwaway log that they were added to."
  []
  (with-scratch-log
    (fn []
      (doseq [[day hours net] [["02" 4 180] ["03" 6 -240] ["06" 3 35] ["09" 5 310] ["10" 7 95]
                               ["16" 4 -60] ["20" 2.5 -80] ["23" 5 225] ["24" 8 -130]]]
        (add-session {:date (str "2026-01-" day) :hours hours :net net}))
      (sessions))))

(defn print-week [history]
  (printf "%-10s %8s %16s %9s%n" "day" "sessions" "profit" "hourly")
  (doseq [[day played] (sort-by key (group-by weekday history))]
    ;; stats takes any list of sessions, however it was put together.
    (let [{:keys [sessions profit hourly]} (stats played)]
      (printf "%-10s %8d %16s %9s%n"
              (day-names day) sessions (str profit) (if hourly (format "%.2f" hourly) "-")))))

(let [own (sessions)]
  (when (empty? own)
    (println "Your log is empty, so this is a made-up month."))
  ;; Currencies never add, so each gets a table of its own.
  (doseq [[_ history] (sort-by key (group-by :currency (or (seq own) (made-up-month))))]
    (println)
    (print-week history)))
