import java.io.*;
import java.util.Random;
import org.apache.batik.transcoder.*;
import org.apache.batik.transcoder.image.PNGTranscoder;

/** Apache Batik: renders SVG maps of thousands of styled shapes as PNG. */
public class BatikDriver {
    static final int MAPS = 5, SIDE = 600;

    public static void main(String[] args) throws Exception {
        System.setProperty("java.awt.headless", "true");
        Random r = new Random(23);
        long sum = 0;
        for (int i = 0; i < MAPS; i++) {
            ByteArrayOutputStream png = new ByteArrayOutputStream();
            new PNGTranscoder().transcode(new TranscoderInput(new StringReader(map(r))), new TranscoderOutput(png));
            sum += png.size();
        }
        Common.finish(sum);
    }

    static String map(Random r) {
        StringBuilder b = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg'");
        b.append(" width='" + SIDE + "' height='" + SIDE + "'>");
        for (int district = 60 + r.nextInt(120); district > 0; district--) {
            b.append("<g transform='translate(" + r.nextInt(SIDE) + "," + r.nextInt(SIDE) + ")'>");
            for (int shape = 0; shape < 50; shape++) {
                b.append("<path style='stroke:#333;fill:#" + (100 + r.nextInt(900)) + "' d='M");
                b.append(r.nextInt(80)).append(' ').append(r.nextInt(80));
                for (int edge = 2 + r.nextInt(5); edge > 0; edge--)
                    b.append(" l").append(r.nextInt(13) - 6).append(' ').append(r.nextInt(13) - 6);
                b.append("z'/>");
            }
            b.append("</g>");
        }
        return b.append("</svg>").toString();
    }
}
