import java.io.*;
import java.util.Random;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.sax.SAXResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.fop.apps.*;

/** Apache FOP: typesets reports of several chapters, with paragraphs and tables, as PDF. */
public class FopDriver {
    static final int REPORTS = 3, CHAPTERS = 4;

    public static void main(String[] args) throws Exception {
        java.util.logging.LogManager.getLogManager().reset();
        Random r = new Random(21);
        String[] words = Common.vocabulary(r, 20_000);
        FopFactory factory = FopFactory.newInstance(new File(".").toURI());
        long pages = 0;
        for (int i = 0; i < REPORTS; i++) {
            Fop fop = factory.newFop(MimeConstants.MIME_PDF, new ByteArrayOutputStream());
            StreamSource source = new StreamSource(new StringReader(report(r, words)));
            TransformerFactory.newDefaultInstance().newTransformer()
                    .transform(source, new SAXResult(fop.getDefaultHandler()));
            pages += fop.getResults().getPageCount();
        }
        Common.finish(pages);
    }

    /** Every page cites the last one, so FOP holds them all until the report ends. */
    static String report(Random r, String[] words) {
        StringBuilder b = new StringBuilder("""
                <root xmlns='http://www.w3.org/1999/XSL/Format'><layout-master-set>
                <simple-page-master master-name='a4' page-height='297mm' page-width='210mm' margin='20mm'>
                <region-body margin-bottom='15mm'/><region-after extent='10mm'/>
                </simple-page-master></layout-master-set>""");
        for (int chapter = 1; chapter <= CHAPTERS; chapter++) {
            b.append("""
                    <page-sequence master-reference='a4'><static-content flow-name='xsl-region-after'>
                    <block><page-number/> of <page-number-citation ref-id='end'/></block></static-content>
                    <flow flow-name='xsl-region-body'>""");
            for (int section = 8 + r.nextInt(24); section > 0; section--) section(b, r, words);
            b.append(chapter == CHAPTERS ? "<block id='end'/>" : "").append("</flow></page-sequence>");
        }
        return b.append("</root>").toString();
    }

    static void section(StringBuilder b, Random r, String[] words) {
        b.append("<block font-size='16pt' space-before='8pt'>").append(Common.text(r, words, 4)).append("</block>");
        for (int paragraph = 0; paragraph < 4; paragraph++)
            b.append("<block text-align='justify'>").append(Common.text(r, words, 40 + r.nextInt(100)))
                    .append("</block>");
        b.append("<table table-layout='fixed' width='100%'><table-body>");
        for (int row = 2 + r.nextInt(10); row > 0; row--) {
            b.append("<table-row>");
            for (int cell = 0; cell < 4; cell++)
                b.append("<table-cell border='0.5pt solid'><block>").append(Common.text(r, words, 3))
                        .append("</block></table-cell>");
            b.append("</table-row>");
        }
        b.append("</table-body></table>");
    }
}
