;; Text.

(defn clojure.string/split-lines
  "A vector of the lines."
  [text]
  (clojure.string/split text #"\r?\n"))
