import java.io.*;
import java.util.*;
import javax.xml.parsers.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.*;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** A document service on four threads: each parses catalogues, keeps its latest ones, and renders one of them with XSLT. */
public class XmlDriver {
    static final int THREADS = 4, REQUESTS = 500, KEPT = 60;
    static final String STYLE = "<x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'>"
        + "<x:template match='/'><ul><x:for-each select='//item'><x:sort select='@price' data-type='number'/>"
        + "<li><x:value-of select='title'/></li></x:for-each></ul></x:template></x:stylesheet>";

    public static void main(String[] args) throws Exception {
        String[] words = Common.vocabulary(new Random(7), 20_000);
        Templates style = TransformerFactory.newInstance().newTemplates(new StreamSource(new StringReader(STYLE)));
        Document[][] shelves = new Document[THREADS][KEPT];
        Iterator<Document[]> unclaimed = List.of(shelves).iterator();
        Common.finish(Workers.run(THREADS, r -> {
            Document[] shelf;
            synchronized (unclaimed) { shelf = unclaimed.next(); }
            DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
            long sum = 0;
            for (int i = 0; i < REQUESTS; i++) {
                Document document = parser.parse(new InputSource(new StringReader(catalogue(r, words))));
                if (r.nextInt(3) == 0) shelf[r.nextInt(KEPT)] = document;
                StringWriter page = new StringWriter();
                style.newTransformer().transform(new DOMSource(document), new StreamResult(page));
                sum += page.getBuffer().length();
            }
            return sum;
        }));
    }

    static String catalogue(Random r, String[] words) {
        StringBuilder b = new StringBuilder("<catalogue>");
        for (int j = 50 + r.nextInt(500); j > 0; j--)
            b.append("<item price='").append(r.nextInt(9000)).append("'><title>").append(Common.text(r, words, 4))
                .append("</title><note>").append(Common.text(r, words, 10)).append("</note></item>");
        return b.append("</catalogue>").toString();
    }
}
