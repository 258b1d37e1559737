;; Atoms, vars and metadata.

(defn swap-vals!
  "Like `swap!`, but gives [old new]."
  [atom f & args]
  [@atom (apply swap! atom f args)])

(defn reset-vals!
  "Like `reset!`, but gives [old new]."
  [atom value]
  [@atom (reset! atom value)])

(defn compare-and-set!
  "Sets the atom if it holds this very value, and says whether it did."
  [atom old new]
  (and (identical? @atom old) (do (reset! atom new) true)))

(defn set-validator!
  "Has the atom refuse any value for which pred fails."
  [place pred]
  (atom @place :validator pred)
  (set-note* place :validator pred)
  nil)

(defn get-validator
  "The atom's validator, or nil."
  [atom]
  (note* atom :validator))

(defn add-watch
  "Has (f key atom old new) called after each change of the atom."
  [atom key f]
  (set-note* atom :watches (assoc (note* atom :watches) key f)))

(defn remove-watch
  "Removes the watch with this key."
  [atom key]
  (set-note* atom :watches (dissoc (note* atom :watches) key)))

(defn volatile?
  "Whether x came from `volatile!`."
  [x]
  (instance? clojure.lang.Volatile x))

(defmacro delay
  "A place whose body runs once, when its value is first wanted."
  [& body]
  `(delay* (fn [] ~@body)))

(defn delay?
  "Whether x is a delay."
  [x]
  (instance? clojure.lang.Delay x))

(defn force
  "A delay's value; any other x itself."
  [x]
  (if (delay? x) @x x))

(defmacro locking
  "Runs the body. There are no threads to keep out."
  [x & body]
  `(let [_# ~x] ~@body))

(defmacro with-redefs
  "Runs the body while global names have other values."
  [bindings & body]
  (let [pairs (partition 2 bindings)]
    `(rebinding* ~(mapv #(list 'var (first %)) pairs) ~(mapv second pairs) (fn [] ~@body))))

(defn with-redefs-fn
  "Calls f while each var in the map has its value there."
  [values f]
  (rebinding* (keys values) (vals values) f))

(defmacro binding
  "Like `with-redefs`, for names that were defined as ^:dynamic."
  [bindings & body]
  `(do ~@(map (fn [[name]] `(dynamic* (var ~name))) (partition 2 bindings))
       (with-redefs ~bindings ~@body)))

(defmacro set!
  "Gives a dynamic var a new value, until its `binding` ends."
  [name value]
  `(set-var* (dynamic* (var ~name)) ~value))

(def *warn-on-reflection*
  "Can be set, and has no effect."
  false)

(def *unchecked-math*
  "Can be set, and has no effect."
  false)

(defn alter-var-root
  "Sets the var to (f old args…), and gives that."
  [var f & args]
  (set-var* var (apply f (when (var? var) @var) args)))

(defn intern
  "Like `def`, for a name that is computed. The namespace must be the present one."
  [namespace name value]
  (eval (list 'def (with-meta (symbol (str namespace) (str name)) (meta name)) (list 'quote value))))

(defn var-get
  "The var's value."
  [var]
  @var)

(defn ns-name
  "The name of a namespace, which is all that stands for one here."
  [namespace]
  namespace)

(defn vary-meta
  "x with (f its-metadata args…) as its metadata."
  [x f & args]
  (with-meta x (apply f (meta x) args)))

(defn alter-meta!
  "The same for a var or an atom, in place."
  [place f & args]
  (reset-meta! place (apply f (meta place) args)))
