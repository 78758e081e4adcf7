import java.sql.*;
import java.util.Random;

/** Apache Derby in memory: takes orders against a stock, ships the oldest, and reports with joins and sorts. */
public class DerbyDriver {
    static final int ITEMS = 10_000, ORDERS = 4_000, OPEN = 2_000, LINES = 5;

    public static void main(String[] args) throws Exception {
        System.setProperty("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
        // Derby would size its sorts by the free memory, and so do other work in another heap.
        System.setProperty("derby.storage.sortBufferMax", "20000");
        Random r = new Random(27);
        String[] words = Common.vocabulary(r, 5_000);
        Connection c = DriverManager.getConnection("jdbc:derby:memory:shop;create=true");
        Statement s = c.createStatement();
        s.execute("create table item(id int primary key, name varchar(400), stock int)");
        s.execute("create table line(id int primary key, item int, quantity int, note varchar(400))");
        c.setAutoCommit(false);
        PreparedStatement stock = c.prepareStatement("insert into item values(?,?,1000)");
        for (int i = 0; i < ITEMS; i++) run(stock, i, Common.text(r, words, 20));
        PreparedStatement order = c.prepareStatement("insert into line values(?,?,?,?)");
        PreparedStatement take = c.prepareStatement("update item set stock=stock-? where id=?");
        PreparedStatement ship = c.prepareStatement("delete from line where id between ? and ?");
        PreparedStatement report = c.prepareStatement("select i.name, l.note, l.quantity from line l"
                + " join item i on i.id=l.item order by l.note, i.name");
        long sum = 0;
        for (int o = 0; o < ORDERS; o++) {
            for (int line = 0; line < LINES; line++) {
                int item = Common.zipf(r, ITEMS), quantity = 1 + r.nextInt(9);
                run(order, o * LINES + line, item, quantity, Common.text(r, words, 15));
                run(take, quantity, item);
            }
            if (o >= OPEN) run(ship, (o - OPEN) * LINES, (o - OPEN + 1) * LINES - 1);
            if (o % 400 == 399) {
                try (ResultSet rows = report.executeQuery()) {
                    while (rows.next()) sum += rows.getString(1).length() * rows.getInt(3);
                }
            }
            c.commit();
        }
        Common.finish(sum);
    }

    static void run(PreparedStatement p, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) p.setObject(i + 1, values[i]);
        p.executeUpdate();
    }
}
