import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** An image service on two threads: it renders rasters of up to 6 MB, halves them, and caches the small ones. */
public class TileDriver {
    static final int THREADS = 2, REQUESTS = 900, CACHED = 500, PICTURES = 5000;

    static final Map<Integer, int[]> cache = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Integer, int[]> eldest) { return size() > CACHED; }
    });

    public static void main(String[] args) throws Exception {
        Common.finish(Workers.run(THREADS, TileDriver::serve));
    }

    static long serve(Random r) {
        long checksum = 0;
        for (int i = 0; i < REQUESTS; i++) {
            int picture = Common.zipf(r, PICTURES);
            int[] tile = cache.get(picture);
            if (tile == null) cache.put(picture, tile = render(picture));
            for (int p = 0; p < tile.length; p += 16) checksum += Integer.toHexString(tile[p]).length();
        }
        return checksum;
    }

    static int[] render(int picture) {
        int side = 200 + new Random(picture).nextInt(1024);
        int[] raster = new int[side * side];
        for (int p = 0; p < raster.length; p++) raster[p] = p * picture ^ p >> 3;
        for (; side > 300; side /= 2) {
            int half = side / 2;
            int[] smaller = new int[half * half];
            for (int p = 0; p < smaller.length; p++) smaller[p] = raster[p / half * 2 * side + p % half * 2];
            raster = smaller;
        }
        return raster;
    }
}
