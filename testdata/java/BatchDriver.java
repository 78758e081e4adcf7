import java.util.*;

/** A report job: it gathers each batch of lines in a sorted map of lists, sums the batch up, and drops it. */
public class BatchDriver {
    static final int BATCHES = 16, LINES = 60_000;

    public static void main(String[] args) {
        Random r = new Random(3);
        String[] words = Common.vocabulary(r, 20_000);
        long sum = 0;
        for (int batch = 0; batch < BATCHES; batch++) {
            TreeMap<String, List<String>> byWord = new TreeMap<>();
            for (int i = LINES / 2 + r.nextInt(LINES); i > 0; i--) {
                String[] line = Common.text(r, words, 20).split(" ");
                byWord.computeIfAbsent(line[0], w -> new LinkedList<>()).add(line[1] + ":" + line[2]);
            }
            for (Map.Entry<String, List<String>> entry : byWord.entrySet()) sum += String.join(",", entry.getValue()).length();
        }
        Common.finish(sum);
    }
}
