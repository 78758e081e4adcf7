import java.util.*;

/**
 * A message broker. Each topic is a linked log that its subscribers read at their own pace, and that nothing
 * else holds. Subscribers keep a digest of what they read last, and now and then one is replaced.
 */
public class BrokerDriver {
    static final int TOPICS = 400, SUBSCRIBERS = 6_000, MESSAGES = 900_000;

    static final class Message {
        final String body;
        final Map<String, String> headers;
        Message next;

        Message(String body, Map<String, String> headers) {
            this.body = body;
            this.headers = headers;
        }
    }

    static final class Subscriber {
        final ArrayDeque<String> digest = new ArrayDeque<>();
        Message cursor;
    }

    public static void main(String[] args) {
        Random r = new Random(11);
        String[] words = Common.vocabulary(r, 4_000);
        Message[] tails = new Message[TOPICS];
        Arrays.setAll(tails, i -> new Message("", Map.of()));
        Subscriber[] subscribers = new Subscriber[SUBSCRIBERS];
        Arrays.setAll(subscribers, i -> subscribe(tails[r.nextInt(TOPICS)]));
        long sum = 0;
        for (int i = 0; i < MESSAGES; i++) {
            int topic = Common.zipf(r, TOPICS);
            Message m = new Message(Common.text(r, words, 3 + r.nextInt(10)), Map.of("id", "m" + i));
            tails[topic] = tails[topic].next = m;
            if (i % 400 == 0) subscribers[r.nextInt(SUBSCRIBERS)] = subscribe(tails[r.nextInt(TOPICS)]);
            if (i % 8 == 0) sum += read(subscribers[r.nextInt(SUBSCRIBERS)]);
        }
        Common.finish(sum);
    }

    static Subscriber subscribe(Message tail) {
        Subscriber s = new Subscriber();
        s.cursor = tail;
        return s;
    }

    /** Catches up, and looks at no more than the first few of the messages. */
    static int read(Subscriber s) {
        int count = 0;
        for (; s.cursor.next != null; s.cursor = s.cursor.next) {
            if (++count > 12) continue;
            s.digest.add(String.join("+", s.cursor.next.body.split(" ")));
            if (s.digest.size() > 12) s.digest.poll();
        }
        return count;
    }
}
