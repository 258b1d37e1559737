;; A tour of the card functions, in Lisp. tour.rhai is the same in Rhai.

;; A function of our own. In a call, the function comes first inside the brackets.
(defn show [what value]
  (println (str what ":") value))

;; Elyse keeps track of the poker rounds that she plays. def gives a value a name.
(def friday (rounds 27))
(def weekend (concat-rounds friday '(35 36)))
(show "Friday's rounds" friday)
(show "The weekend's rounds" weekend)
(show "Did she play round 30" (contains-round? weekend 30))

;; In Black Joe, a hand should average 7. A name that ends in ? asks a yes-or-no question.
(def hand [2 3 4 8 8])
(show "The hand" hand)
(show "Its average" (card-average hand))
(show "Is a quick estimate right" (approx-average? hand))
(show "Do even and odd places agree" (average-even-odd? hand))
(show "A bonus hand" (maybe-double-last [5 9 11]))

;; A Skat bid prints as players say it. A keyword picks out one of its fields.
(def bid (game-value "JC JS JD AC KC 9C AS 7H QD 8D"))
(show "The bid" bid)
(show "Its trump suit" (:trump bid))

;; Poker: the best five of seven cards, and a hand's share of the pot against a range.
(show "The best hand" (best-hand "Ah Kd Kc 7s 7d 2c 2h"))
(show "The equity of AKs against QQ+" (round-to (:equity (first (equity "AKs" "QQ+"))) 3))

;; A rainbow sorts chunks: the first half of them up, the rest down.
(show "A rainbow" (rainbow 2 [2 1 4 3 5 6 7 8]))

;; ->> passes each result on to the next step.
(show "The mean of two averages"
      (->> [[5 6 7] [7 7 10]]
           (map card-average)
           mean))
