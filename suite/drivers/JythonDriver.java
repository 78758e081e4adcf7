import org.python.util.PythonInterpreter;

/** Jython: a Python program keeps an inverted index over a sliding window of messages, and queries it. */
public class JythonDriver {
    static final String PROGRAM = """
            from _collections import defaultdict, deque

            class Message(object):
                def __init__(self, number, text):
                    self.number, self.words = number, text.split()

            index, window, total = defaultdict(set), deque(), 0
            for number in xrange(40000):
                message = Message(number, source.get())
                window.append(message)
                for word in message.words:
                    index[word].add(number)
                if len(window) > 9000:
                    old = window.popleft()
                    for word in set(old.words):
                        index[word].discard(old.number)
                        if not index[word]:
                            del index[word]
                rarest = sorted((len(index[word]), word.upper()) for word in message.words)[:3]
                total += len(', '.join('%s=%d' % (word, n) for n, word in rarest))
            """;

    public static void main(String[] args) {
        System.setProperty("python.import.site", "false");
        System.setProperty("python.cachedir.skip", "true");
        java.util.Random r = new java.util.Random(25);
        String[] words = Common.vocabulary(r, 30_000);
        PythonInterpreter python = new PythonInterpreter();
        python.set("source", (java.util.function.Supplier<String>) () -> Common.text(r, words, 10));
        python.exec(PROGRAM);
        Common.finish(python.get("total").asLong());
    }
}
