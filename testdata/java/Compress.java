import java.util.Random;
import java.util.zip.Deflater;

/** Keeps a ring of 2 MB alive while another thread spends nearly all its time in a JNI critical section. */
public class Compress {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        byte[] in = new byte[1 << 16], out = new byte[1 << 17];
        new Random(1).nextBytes(in);
        Thread compressor = new Thread(() -> {
            for (Deflater deflater = new Deflater(); ; deflater.reset()) {
                deflater.setInput(in);
                deflater.finish();
                deflater.deflate(out);
            }
        });
        compressor.setDaemon(true);
        compressor.start();
        Thread.sleep(100);
        byte[][] ring = new byte[2000][];
        for (int i = 0; i < 40_000; i++) ring[i % ring.length] = new byte[1000];
        sink = ring;
    }
}
