import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** A service on four threads whose sessions gather events in a sorted map, and expire oldest first. */
public class SessionDriver {
    static final int THREADS = 4, REQUESTS = 170_000, OPEN = 12_000;

    static final class Event {
        final long time;
        final String page;
        final Map<String, Integer> terms;

        Event(long time, String page, Map<String, Integer> terms) {
            this.time = time;
            this.page = page;
            this.terms = terms;
        }
    }

    public static void main(String[] args) throws Exception {
        String[] words = Common.vocabulary(new Random(9), 20_000);
        ConcurrentSkipListMap<Long, Queue<Event>> sessions = new ConcurrentSkipListMap<>();
        AtomicLong newest = new AtomicLong();
        Common.finish(Workers.run(THREADS, r -> {
            long sum = 0;
            for (int i = 0; i < REQUESTS; i++) {
                if (r.nextInt(12) == 0) {
                    long id = newest.incrementAndGet();
                    sessions.put(id, new ConcurrentLinkedQueue<>());
                    sessions.remove(id - OPEN);
                }
                String query = Common.text(r, words, 16);
                Map<String, Integer> terms = Arrays.stream(query.split(" ")).filter(w -> w.length() > 9)
                    .collect(Collectors.toMap(w -> w, w -> 1, Integer::sum));
                Queue<Event> session = sessions.get(newest.get() - Common.zipf(r, OPEN));
                if (session != null) session.add(new Event(i, String.format("/search/%d", query.hashCode()), terms));
                sum += terms.size();
            }
            return sum;
        }));
    }
}
