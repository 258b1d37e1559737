;; Records, protocols and multimethods.

(defn type
  "The :type in x's metadata, or else its class."
  [x]
  (or (:type (meta x)) (class x)))

(defn by-name*
  ""
  [specs]
  (reduce (fn [groups spec] (if (seq? spec) (update groups (dec (count groups)) conj spec) (conj groups [spec])))
          [] specs))

(defn method-map*
  ""
  [methods with-fields]
  (let [arities (fn [[_ & tail]] (if (vector? (first tail)) [tail] tail))
        function (fn [forms] `(fn ~@(map with-fields (mapcat arities forms))))]
    (into {} (for [[method forms] (group-by #(keyword (name (first %))) methods)] [method (function forms)]))))

(defmacro defprotocol
  "Defines functions whose code depends on the class of their first argument."
  [protocol & specs]
  (let [method (fn [[method & tail]]
                 (let [arity (fn [params]
                               (let [names (mapv #(if (and (symbol? %) (not= % '_)) % (gensym)) params)]
                                 `(~names ((implementation* ~protocol ~(keyword method) ~(first names)) ~@names))))]
                   `(defn ~method ~@(filter string? tail) ~@(map arity (filter vector? tail)))))]
    `(do (def ~protocol ~@(take-while string? specs) {:name '~protocol :impls (atom {})})
         ~@(map method (filter seq? specs))
         '~protocol)))

(defn methods-for*
  ""
  [protocol its-class]
  (let [impls @(:impls protocol)]
    (or (impls its-class) (when its-class (some impls (lineage* its-class))))))

(defn implementation*
  ""
  [protocol method x]
  (or (method (methods-for* protocol (class x)))
      (throw (IllegalArgumentException.
               (str "No implementation of method: " method " of protocol: " (:name protocol)
                    " found for class: " (pr-str (class x)))))))

(defn extend
  "Gives a class, or nil, a map of functions for each protocol."
  [its-class & protocols-and-methods]
  (doseq [[protocol methods] (partition 2 protocols-and-methods)]
    (when-not (:impls protocol) (left-out* (str "implementing " (pr-str protocol))))
    (swap! (:impls protocol) assoc its-class methods)))

(defmacro extend-type
  "Implements protocols for one class."
  [its-class & specs]
  `(extend ~its-class ~@(mapcat (fn [[protocol & methods]] [protocol (method-map* methods identity)]) (by-name* specs))))

(defmacro extend-protocol
  "Implements one protocol for classes."
  [protocol & specs]
  `(do ~@(for [[its-class & methods] (by-name* specs)] `(extend-type ~its-class ~protocol ~@methods))))

(defn satisfies?
  "Whether the protocol is implemented for x."
  [protocol x]
  (some? (methods-for* protocol (class x))))

(defn extends?
  "Whether the protocol is implemented for the class itself."
  [protocol its-class]
  (contains? @(:impls protocol) its-class))

(defmacro defrecord
  "Defines a class of maps with these fields, ->Name and map->Name to make one, and its protocols."
  [record fields & specs]
  (let [positional (symbol (str "->" record))
        from-map (symbol (str "map->" record))
        blank (gensym)
        keys (mapv keyword fields)
        with-fields (fn [[params & body]]
                      (let [names (mapv (fn [_] (gensym)) params)]
                        `(~names (let [~(zipmap fields keys) ~(first names)]
                                   (loop ~(vec (interleave (rest params) (rest names)))
                                     (let [~(first params) ~(first names)] ~@body))))))
        methods (update-vals (group-by first (by-name* specs)) #(method-map* (mapcat rest %) with-fields))
        class-name (str (clojure.string/replace (str (current-ns*)) "-" "_") "." record)]
    `(do (declare ~positional ~from-map)
         (def ~record (class (blank-record* ~class-name [] nil)))
         (let [~blank (blank-record* ~class-name ~keys ~(:toString (some methods '[Object java.lang.Object])))]
           (defn ~positional ~fields (conj ~blank ~@(map vector keys fields)))
           (defn ~from-map [map#] (into ~blank map#)))
         (extend ~record ~@(apply concat (dissoc methods 'Object 'java.lang.Object)))
         ~record)))

(def hierarchy*
  ""
  (atom {}))

(defn parents
  "The set of what the tag was derived from, or nil."
  [tag]
  (not-empty (@hierarchy* tag)))

(defn ancestors
  "The set of all that a tag or a class descends from, or nil."
  [tag]
  (let [starts (if (class? tag) (lineage* tag) [tag])]
    (not-empty (disj (set (mapcat #(tree-seq parents parents %) starts)) tag))))

(defn descendants
  "The set of all that was derived from the tag, or nil."
  [tag]
  (not-empty (set (filter #(contains? (ancestors %) tag) (keys @hierarchy*)))))

(defn isa?
  "Whether the child is the parent or descends from it; of vectors, item by item."
  [child parent]
  (or (= child parent)
      (contains? (ancestors child) parent)
      (and (vector? child) (vector? parent) (= (count child) (count parent)) (every? true? (map isa? child parent)))))

(defn derive
  "Makes the tag a kind of the parent, for `isa?` and multimethods."
  [tag parent]
  (when (isa? parent tag)
    (throw (Exception. (str "Cyclic derivation: " parent " has " tag " as ancestor"))))
  (swap! hierarchy* update tag (fnil conj #{}) parent)
  nil)

(defn multimethod*
  ""
  [name dispatch default]
  (let [state (atom {:name name :default default :methods {} :preferred #{}})]
    (with-meta (fn [& args]
                 (let [value (apply dispatch args)]
                   (apply (or (method-in* @state value)
                              (throw (IllegalArgumentException.
                                       (str "No method in multimethod '" name "' for dispatch value: "
                                            (if (nil? value) "null" value)))))
                          args)))
               {:multimethod state})))

(defn method-in*
  ""
  [{:keys [name default methods preferred]} value]
  (or (methods value)
      (let [fitting (filter #(isa? value %) (keys methods))
            beats (fn [a b] (or (isa? a b) (some (fn [[x y]] (and (isa? a x) (isa? b y))) preferred)))
            best (filter (fn [a] (every? #(beats a %) fitting)) fitting)]
        (cond (empty? fitting) (methods default)
              (seq best) (methods (first best))
              :else (throw (IllegalArgumentException.
                             (str "Multiple methods in multimethod '" name "' match dispatch value: " value
                                  " -> " (clojure.string/join " and " fitting) ", and neither is preferred")))))))

(defn state-of*
  ""
  [multi]
  (or (:multimethod (meta multi))
      (throw (IllegalArgumentException. (str "expected a multimethod, but got " (pr-str multi))))))

(defmacro defmulti
  "Defines a function whose code depends on what a dispatch function gives; takes :default."
  [name & tail]
  (let [[doc tail] (split-with string? tail)
        [dispatch & {:keys [default hierarchy] :or {default :default}}] (if (and (map? (first tail)) (next tail)) (rest tail) tail)]
    (when hierarchy (left-out* 'make-hierarchy))
    `(def ~name ~@doc (multimethod* '~name ~dispatch ~default))))

(defmacro defmethod
  "Gives a multimethod its code for one dispatch value."
  [multi value & function]
  `(do (swap! (state-of* ~multi) assoc-in [:methods ~value] (fn ~@function)) ~multi))

(defn methods
  "The map from a multimethod's dispatch values to its functions."
  [multi]
  (:methods @(state-of* multi)))

(defn get-method
  "The function that a multimethod has for the dispatch value, or nil."
  [multi value]
  (method-in* @(state-of* multi) value))

(defn remove-method
  "Takes the code for one dispatch value away."
  [multi value]
  (swap! (state-of* multi) update :methods dissoc value)
  multi)

(defn prefer-method
  "Says which of two dispatch values wins where both fit."
  [multi winner loser]
  (swap! (state-of* multi) update :preferred conj [winner loser])
  multi)
