import java.util.Random;

/**
 * Allocates with known lifetimes: one array in 16 goes into a ring that holds 4 MB, and the rest die at once.
 *
 * <p>Arguments: threads, megabytes in all, and how to end: an exit code, "echo" (copy standard input to
 * standard output), "gc" (call System.gc), "leak" (fill the heap) or "wait" (until it is stopped).
 */
public class Churn {
    static final int RING_BYTES = 4 << 20, MEAN_SIZE = 128;
    static volatile Object sink;
    static byte[][][] rings;

    public static void main(String[] args) throws Exception {
        int threads = Integer.parseInt(args[0]);
        long arrays = (Long.parseLong(args[1]) << 20) / MEAN_SIZE / threads;
        rings = new byte[threads][RING_BYTES / MEAN_SIZE / threads][];
        Thread[] workers = new Thread[threads];
        for (int i = 0; i < threads; i++) {
            byte[][] ring = rings[i];
            Random random = new Random(i);
            (workers[i] = new Thread(() -> churn(ring, random, arrays))).start();
        }
        for (Thread worker : workers) worker.join();
        System.out.println("churned");
        switch (args[2]) {
            case "echo" -> System.in.transferTo(System.out);
            case "gc" -> System.gc();
            case "leak" -> leak();
            case "wait" -> Thread.sleep(60_000);
            default -> System.exit(Integer.parseInt(args[2]));
        }
    }

    static void churn(byte[][] ring, Random random, long arrays) {
        for (long i = 0; i < arrays; i++) {
            byte[] array = new byte[8 * random.nextInt(29)]; // 16 to 240 bytes with its header
            if (i % 16 == 0) ring[(int) (i / 16 % ring.length)] = array;
            else sink = array;
        }
    }

    static void leak() {
        for (Object[] chain = null; ; sink = chain) chain = new Object[] {chain, new byte[200]};
    }
}
