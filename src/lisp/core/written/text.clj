;; Text.

(defn clojure.string/split-lines
  "A vector of the lines."
  [text]
  (clojure.string/split text #"\r?\n"))

(defn clojure.string/trim-newline
  "The text without the line ends at its end."
  [text]
  (subs text 0 (- (count text) (count (take-while #{\newline \return} (reverse text))))))

(defn clojure.string/escape
  "The text with each character that the map has replaced."
  [text replacements]
  (apply str (map #(or (replacements %) %) text)))

(defn clojure.string/re-quote-replacement
  "The text as a replacement in which $ and the backslash mean themselves."
  [text]
  (clojure.string/escape text {\$ "\\$" \\ "\\\\"}))

(defn parse-boolean
  "true or false, if the text spells one; otherwise nil."
  [text]
  ({"true" true "false" false} (subs text 0)))

(defn println-str
  "What `println` prints."
  [& values]
  (str (apply print-str values) "\n"))

(defn prn-str
  "What `prn` prints."
  [& values]
  (str (apply pr-str values) "\n"))
