/** Fills 100 MiB, drops half of it, and allocates 600 humongous arrays: of references if the argument is "ref". */
public class Humongous {
    static Object sink;

    public static void main(String[] args) throws Exception {
        Object[] table = new Object[100 * 1024];
        for (int i = 0; i < table.length; i++) table[i] = new byte[1008];
        System.gc();
        for (int i = 0; i < table.length; i += 2) table[i] = null;
        for (int i = 0; i < 600; i++) {
            sink = args[0].equals("ref") ? new Object[500_000] : new byte[2_000_000];
            sink = null;
            Thread.sleep(8);
        }
        System.out.println(table.length);
    }
}
