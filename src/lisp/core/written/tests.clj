;; `clojure.test`.

(def clojure.test/defined*
  ""
  (atom []))

(def clojure.test/fixtures*
  ""
  (atom {}))

(def clojure.test/*testing-contexts*
  "The texts of the `testing` forms around this code, the innermost first."
  ())

(def clojure.test/*testing-vars*
  "The tests that are running, the innermost first."
  ())

(def clojure.test/*report-counters*
  "While `run-tests` runs, an atom of its counts."
  nil)

(def clojure.test/report
  "The function that is told of each assertion, by a map whose :type is :pass, :fail or :error."
  (fn [{:keys [type message expected actual place]}]
    (some-> clojure.test/*report-counters* (swap! update type (fnil inc 0)))
    (when (#{:fail :error} type)
      (println (str "\n" (clojure.string/upper-case (name type)) " in")
               (reverse (map (comp :name meta) clojure.test/*testing-vars*))
               (str "(" (place-of* place) ")"))
      (when (seq clojure.test/*testing-contexts*)
        (apply println (reverse clojure.test/*testing-contexts*)))
      (some-> message println)
      (println "expected:" (pr-str expected))
      (println "  actual:" (if (= type :error) (str actual) (pr-str actual))))))

(defn clojure.test/function?
  "Whether x is a function, or the name of one."
  [x]
  (or (fn? x) (names-function* x)))

(defn clojure.test/do-report
  "Hands the map to `report`."
  [event]
  (clojure.test/report event))

(defn clojure.test/assertion*
  ""
  [form verdict]
  (let [[head & args] (when (seq? form) form)
        caught (gensym)
        values (gensym)
        unless-thrown (fn [its-class body is-right]
                        `(try ~@body (~verdict false nil) nil
                              (catch ~its-class ~caught (~verdict ~is-right ~caught) ~caught)))]
    (case (when (symbol? head) (name head))
      "thrown?" (unless-thrown (first args) (rest args) true)
      "thrown-with-msg?" (unless-thrown (first args) (drop 2 args) `(re-find ~(second args) (ex-message ~caught)))
      (if (names-function* head)
        `(let [~values (list ~@args)
               result# ~(placed-like* form `(apply ~head ~values))]
           (~verdict result# (if result# (cons '~head ~values) (list '~'not (cons '~head ~values))))
           result#)
        `(let [result# ~form] (~verdict result# result#) result#)))))

(defn clojure.test/judge*
  ""
  [place form message]
  (let [tell #(clojure.test/report {:type %1 :message message :expected form :actual %2 :place place})]
    (fn ([thrown] (tell :error thrown) nil)
        ([holds actual] (tell (if holds :pass :fail) actual)))))

(defmacro clojure.test/is
  "Asserts that the form holds. It may also be (thrown? Class …) or (thrown-with-msg? Class re …)."
  [form & message]
  (let [verdict (gensym) thrown (gensym)]
    (list 'clojure.core/let [verdict (list 'clojure.test/judge* (list 'quote &form) (list 'quote form) (first message))]
          (list 'try (clojure.test/assertion* form verdict) (list 'catch 'Throwable thrown (list verdict thrown))))))

(defmacro clojure.test/are
  "An `is` for each row of values, which stand for the names in the form."
  [names form & values]
  (when-not (if (empty? names) (empty? values) (zero? (mod (count values) (count names))))
    (throw (IllegalArgumentException. "The number of args doesn't match are's argv.")))
  (let [place &form
        assertion #(list 'clojure.test/is (clojure.walk/postwalk-replace (zipmap names %) form))]
    `(do ~@(mapv #(placed-like* (or (first (filter seq? %)) place) (assertion %)) (when values (partition (count names) values))))))

(defmacro clojure.test/testing
  "Runs the body, and names the text in any failure."
  [text & body]
  (list 'clojure.test/within* text (list* 'clojure.core/fn [] body)))

(defn clojure.test/within*
  ""
  [text f]
  (binding [clojure.test/*testing-contexts* (conj clojure.test/*testing-contexts* text)] (f)))

(defmacro clojure.test/deftest
  "Defines a test, which `run-tests` and `cardsh test` run."
  [name & body]
  ;; The runner loads a file anew for each test, so there only the one that runs is compiled.
  (let [code (list* 'clojure.core/fn [] body)]
    `(clojure.test/register*
       (def ~(vary-meta name assoc :test (if (and (has-runner*) (not &env)) `(fn [] ((eval '~code))) code))
         (fn [] (clojure.test/test-var (var ~name)))))))

(defn clojure.test/register*
  ""
  [test]
  (swap! clojure.test/defined* conj [(current-ns*) test])
  test)

(defn clojure.test/tests-of*
  ""
  [namespace]
  (distinct (for [[home test] @clojure.test/defined* :when (and (= home namespace) (:test (meta test)))] test)))

(defn clojure.test/use-fixtures
  "Has the functions wrap :each test of this namespace, or all of them :once. Each calls the function that it is given."
  [kind & fixtures]
  (swap! clojure.test/fixtures* assoc [(current-ns*) kind] fixtures)
  nil)

(defn clojure.test/join-fixtures
  "The fixtures as one."
  [fixtures]
  (fn [f] ((reduce (fn [inner fixture] #(fixture inner)) f (reverse fixtures)))))

(defn clojure.test/test-var
  "Runs one test, without its fixtures."
  [test]
  (binding [clojure.test/*testing-vars* (conj clojure.test/*testing-vars* test)]
    (some-> clojure.test/*report-counters* (swap! update :test inc))
    (try ((:test (meta test)))
         (catch Throwable thrown
           (clojure.test/report {:type :error :message "Uncaught exception, not in assertion." :actual thrown})))))

(defn clojure.test/run-within*
  ""
  [namespace tests]
  (let [around #(clojure.test/join-fixtures (@clojure.test/fixtures* [namespace %]))]
    ((around :once) #(doseq [test tests] ((around :each) (fn [] (clojure.test/test-var test)))))))

(defn clojure.test/run-tests
  "Runs the tests of the namespaces, or of this one, prints what failed, and gives the counts."
  [& namespaces]
  (binding [clojure.test/*report-counters* (atom {:test 0 :pass 0 :fail 0 :error 0})]
    (doseq [namespace (or namespaces [(current-ns*)]) :when (not (has-runner*))]
      (println "\nTesting" namespace)
      (clojure.test/run-within* namespace (clojure.test/tests-of* namespace)))
    (let [{:keys [test pass fail error] :as counts} @clojure.test/*report-counters*]
      (println "\nRan" test "tests containing" (+ pass fail error) "assertions.")
      (println fail "failures," error "errors.")
      (assoc counts :type :summary))))

(defn clojure.test/run-all-tests
  "Runs the tests of every namespace that has any."
  []
  (apply clojure.test/run-tests (distinct (map first @clojure.test/defined*))))

(defn clojure.test/successful?
  "Whether the counts of `run-tests` have no failure and no error."
  [counts]
  (= 0 (:fail counts 0) (:error counts 0)))

(defn clojure.test/own-names*
  ""
  []
  (map (comp :name meta) (clojure.test/tests-of* (current-ns*))))

(defn clojure.test/failures*
  ""
  [name]
  (let [failures (atom [])
        has-run (atom false)
        heading #(clojure.string/join " " (remove nil? (reverse (conj clojure.test/*testing-contexts* (when (:place %) (:message %))))))
        test (resolve name)]
    (alter-meta! test update :test (fn [body] #(do (reset! has-run true) (body))))
    (binding [clojure.test/report #(when (#{:fail :error} (:type %)) (swap! failures conj (assoc % :heading (heading %))))]
      (clojure.test/run-within* (current-ns*) [test]))
    (when-not @has-run
      (throw (IllegalStateException. "a fixture has not called the function that it was given")))
    @failures))
