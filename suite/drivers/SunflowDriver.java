import java.util.Random;
import org.sunflow.SunflowAPI;
import org.sunflow.core.Display;
import org.sunflow.image.Color;
import org.sunflow.math.*;
import org.sunflow.system.UI;

/** Sunflow on two threads: ray-traces frames of a landscape, whose mesh is built anew for each. */
public class SunflowDriver {
    static final int FRAMES = 5, GRID = 220, SIDE = 200;

    public static void main(String[] args) {
        UI.set(null);
        Random r = new Random(24);
        Exposure exposure = new Exposure();
        for (int frame = 0; frame < FRAMES; frame++) scene(r).render(SunflowAPI.DEFAULT_OPTIONS, exposure);
        Common.finish(exposure.litPixels);
    }

    static SunflowAPI scene(Random r) {
        SunflowAPI api = new SunflowAPI();
        api.parameter("transform", Matrix4.lookAt(new Point3(0, 7, 9), new Point3(0, 0, 0), new Vector3(0, 1, 0)));
        api.parameter("fov", 45f);
        api.camera("camera", "pinhole");
        api.parameter("maxdist", 2f);
        api.parameter("samples", 12);
        api.shader("ground", "ambient_occlusion");
        api.parameter("points", "point", "vertex", points(r));
        api.parameter("triangles", triangles());
        api.geometry("land", "triangle_mesh");
        api.parameter("shaders", new String[] {"ground"});
        api.instance("land.instance", "land");
        api.parameter("camera", "camera");
        api.parameter("resolutionX", SIDE);
        api.parameter("resolutionY", SIDE);
        api.parameter("threads", 2);
        api.options(SunflowAPI.DEFAULT_OPTIONS);
        return api;
    }

    static float[] points(Random r) {
        float[] points = new float[3 * GRID * GRID];
        for (int i = 0; i < GRID * GRID; i++) {
            float x = 12f * (i % GRID) / GRID - 6, z = 12f * (i / GRID) / GRID - 6;
            points[3 * i] = x;
            points[3 * i + 1] = (float) (StrictMath.sin(x) * StrictMath.cos(z)) + r.nextFloat() / 20;
            points[3 * i + 2] = z;
        }
        return points;
    }

    static int[] triangles() {
        int[] corners = new int[6 * (GRID - 1) * (GRID - 1)];
        int next = 0;
        for (int i = 0; i < GRID * (GRID - 1); i++) {
            if (i % GRID == GRID - 1) continue;
            for (int offset : new int[] {0, GRID, 1, 1, GRID, GRID + 1}) corners[next++] = i + offset;
        }
        return corners;
    }

    /** Counts the pixels that are not black, in place of showing them. */
    static class Exposure implements Display {
        long litPixels;

        public synchronized void imageUpdate(int x, int y, int w, int h, Color[] pixels, float[] alpha) {
            for (Color pixel : pixels) litPixels += pixel.isBlack() ? 0 : 1;
        }

        public void imageBegin(int w, int h, int bucketSize) {}
        public void imagePrepare(int x, int y, int w, int h, int id) {}
        public void imageFill(int x, int y, int w, int h, Color c, float alpha) {}
        public void imageEnd() {}
    }
}
