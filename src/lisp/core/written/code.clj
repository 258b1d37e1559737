;; Code as data.

(defn macroexpand
  "The form, expanded until it is no macro's call."
  [form]
  (let [next (macroexpand-1 form)] (if (= next form) form (recur next))))
