import jakarta.servlet.http.*;
import java.io.*;
import java.net.*;
import java.util.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Apache Tomcat: two clients, over the loopback interface, fill the carts of sessions that come and go. */
public class TomcatDriver {
    static final int CLIENTS = 2, REQUESTS = 7_000, VISITORS = 1_500;
    static final String[] WORDS = Common.vocabulary(new Random(28), 20_000);

    public static void main(String[] args) throws Exception {
        java.util.logging.LogManager.getLogManager().reset();
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shop", new Shop());
        context.addServletMappingDecoded("/*", "shop");
        tomcat.start();
        String site = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort();
        Common.finish(Workers.run(CLIENTS, r -> browse(r, site)));
    }

    static long browse(Random r, String site) throws IOException {
        String[] cookies = new String[VISITORS];
        long sum = 0;
        for (int i = 0; i < REQUESTS; i++) {
            int visitor = r.nextInt(VISITORS);
            boolean leaves = r.nextInt(5) == 0;
            URL url = new URL(site + (leaves ? "/pay" : "/add") + "?item=" + r.nextInt(1_000_000));
            URLConnection request = url.openConnection(Proxy.NO_PROXY);
            if (cookies[visitor] != null) request.setRequestProperty("Cookie", cookies[visitor]);
            try (InputStream page = request.getInputStream()) {
                sum += page.readAllBytes().length;
            }
            String cookie = request.getHeaderField("Set-Cookie");
            if (cookie != null) cookies[visitor] = cookie.split(";")[0];
            if (leaves) cookies[visitor] = null;
        }
        return sum;
    }

    static class Shop extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            HttpSession session = request.getSession();
            String item = request.getParameter("item");
            Random r = new Random(Long.parseLong(item));
            Map<String, String> details = new TreeMap<>();
            for (int i = 0; i < 20; i++) details.put(WORDS[i], Common.text(r, WORDS, 6));
            session.setAttribute(item, details);
            response.setContentType("text/html");
            PrintWriter page = response.getWriter();
            for (String name : Collections.list(session.getAttributeNames()))
                page.println("<li>" + name + ": " + session.getAttribute(name) + "</li>");
            if (request.getPathInfo().equals("/pay")) session.invalidate();
        }
    }
}
