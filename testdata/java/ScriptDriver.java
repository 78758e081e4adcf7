import org.mozilla.javascript.*;

/** A script service on four threads: each runs Rhino over a store of JavaScript objects that it keeps replacing. */
public class ScriptDriver {
    static final int THREADS = 4, REQUESTS = 60_000;
    static final String SCRIPT = "var store = [];"
        + "function handle(key, text) {"
        + "  var counts = {};"
        + "  text.split(' ').forEach(function (word) { counts[word] = (counts[word] || 0) + 1; });"
        + "  if (key % 3 == 0) store[key / 3] = {counts: counts, first: text.substring(0, 20), seen: []};"
        + "  return JSON.stringify(counts).length;"
        + "}";

    public static void main(String[] args) throws Exception {
        String[] words = Common.vocabulary(new java.util.Random(11), 20_000);
        Scriptable[] scopes = new Scriptable[THREADS];
        java.util.concurrent.atomic.AtomicInteger started = new java.util.concurrent.atomic.AtomicInteger();
        Common.finish(Workers.run(THREADS, r -> {
            Context context = Context.enter();
            Scriptable scope = scopes[started.getAndIncrement()] = context.initStandardObjects();
            context.evaluateString(scope, SCRIPT, "service", 1, null);
            Function handle = (Function) scope.get("handle", scope);
            long sum = 0;
            for (int i = 0; i < REQUESTS; i++) {
                Object[] request = {r.nextInt(24_000), Common.text(r, words, 14)};
                sum += ((Number) handle.call(context, scope, scope, request)).longValue();
            }
            return sum;
        }));
    }
}
