import java.util.*;
/** Keeps a growing share of what it allocates, until the old generation overflows. */
public class Grow {
    public static void main(String[] args) {
        ArrayDeque<byte[]> kept = new ArrayDeque<>();
        Object sink = null;
        for (int i = 0; i < 400_000; i++) {
            byte[] block = new byte[496];
            if (i % (i < 150_000 ? 16 : 2) == 0 || i > 300_000) kept.add(block);
            if (kept.size() > 34_000) kept.poll();
            if (i == 100_000) System.gc();
        }
    }
}
