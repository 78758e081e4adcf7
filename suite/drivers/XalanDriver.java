import java.io.*;
import java.util.Random;
import javax.xml.transform.Templates;
import javax.xml.transform.stream.*;
import org.apache.xalan.processor.TransformerFactoryImpl;

/** Apache Xalan on two threads: groups, sorts and renders order books of many sizes as HTML. */
public class XalanDriver {
    static final int THREADS = 2, BOOKS = 10;
    static final String STYLE = """
            <x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'>
            <x:output method='html'/>
            <x:key name='by' match='order' use='@customer'/>
            <x:template match='/'><html>
              <x:for-each select='book/order[generate-id() = generate-id(key("by", @customer)[1])]'>
                <x:sort select='@customer'/>
                <h2><x:value-of select='concat(@customer, ": ", sum(key("by", @customer)/line/@price))'/></h2>
                <x:apply-templates select='key("by", @customer)'/>
              </x:for-each>
            </html></x:template>
            <x:template match='order'><table title='{normalize-space(note)}'>
              <x:for-each select='line'><tr><td><x:value-of select='.'/></td>
                <td><x:value-of select='@price * 2'/></td></tr></x:for-each>
            </table></x:template>
            </x:stylesheet>""";

    public static void main(String[] args) throws Exception {
        String[] words = Common.vocabulary(new Random(22), 20_000);
        Templates style = new TransformerFactoryImpl().newTemplates(new StreamSource(new StringReader(STYLE)));
        Common.finish(Workers.run(THREADS, r -> {
            long sum = 0;
            for (int i = 0; i < BOOKS; i++) {
                StringWriter page = new StringWriter();
                StreamSource source = new StreamSource(new StringReader(book(r, words)));
                style.newTransformer().transform(source, new StreamResult(page));
                sum += page.getBuffer().length();
            }
            return sum;
        }));
    }

    static String book(Random r, String[] words) {
        StringBuilder b = new StringBuilder("<book>");
        for (int order = 750 << r.nextInt(5); order > 0; order--) {
            b.append("<order customer='").append(words[r.nextInt(2_000)]).append("'><note>")
                    .append(Common.text(r, words, 8)).append("</note>");
            for (int line = r.nextInt(6); line >= 0; line--)
                b.append("<line price='").append(r.nextInt(9_000)).append("'>").append(Common.text(r, words, 3))
                        .append("</line>");
            b.append("</order>");
        }
        return b.append("</book>").toString();
    }
}
