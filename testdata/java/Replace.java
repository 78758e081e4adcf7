import java.util.SplittableRandom;

/** Allocates 20 million arrays of 1,000 bytes. One in twenty replaces one of the 60,000 that are kept. */
public class Replace {
    static Object sink;

    public static void main(String[] args) {
        byte[][] kept = new byte[60_000][];
        SplittableRandom random = new SplittableRandom(1);
        for (long i = 0; i < 20_000_000; i++) {
            byte[] array = new byte[1000];
            if (i % 20 == 0) kept[random.nextInt(kept.length)] = array;
            else sink = array;
        }
    }
}
