import clojure.java.api.Clojure;

/** Clojure: folds a lazy sequence of orders into persistent maps, and now and then reports on them lazily. */
public class LispDriver {
    static final String PROGRAM = """
        (let [r (java.util.Random. 7)
              orders (map (fn [i] {:id i :user (.nextInt r 30000) :items (vec (repeatedly (inc (.nextInt r 4)) #(str "sku" (.nextInt r 5000))))})
                          (range 500000))
              book (fn [state order]
                     (let [state (update-in state [:recent (:user order)] #(vec (take-last 3 (conj (or % []) order))))]
                       (if (zero? (mod (:id order) 20000))
                         (update state :sum + (count (frequencies (mapcat :items (apply concat (vals (:recent state)))))))
                         state)))]
          (:sum (reduce book {:recent {} :sum 0} orders)))""";

    public static void main(String[] args) {
        Common.finish((Long) Clojure.var("clojure.core", "load-string").invoke(PROGRAM));
    }
}
