import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Things that programs do, and that a recorder could get in the way of. The first argument picks one. */
public class Habits {
    static Object sink;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "arguments" -> System.out.println(Arrays.toString(args) + " " + System.getProperty("word"));
            case "print" -> System.out.print(Files.readString(Path.of(args[1])));
            case "array" -> sink = new byte[Integer.parseInt(args[1]) << 20];
            case "memory" -> printMemory();
            case "gc" -> collect(Integer.parseInt(args[1]));
            case "weak", "soft" -> cache(args[0].equals("soft"));
            case "map" -> holdMap();
            case "queue" -> queue(args[1].equals("unlinked"));
            case "table" -> rewriteTable();
            case "child" -> startChild();
            case "hang" -> hang();
            default -> throw new IllegalArgumentException(args[0]);
        }
        churn(10_000);
    }

    static void churn(int arrays) {
        for (int i = 0; i < arrays; i++) sink = new byte[100];
    }

    static void printMemory() {
        Runtime runtime = Runtime.getRuntime();
        long free = runtime.freeMemory(), total = runtime.totalMemory(), max = runtime.maxMemory();
        System.out.println(max + " " + (0 < free && free < total && total <= max));
    }

    static void collect(int times) {
        for (int i = 0; i < times; i++) {
            churn(10_000);
            System.gc();
        }
    }

    static void cache(boolean soft) {
        Map<Integer, Reference<byte[]>> cache = new HashMap<>();
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            churn(5);
            Integer key = random.nextInt(2000);
            if (!cache.containsKey(key) || cache.get(key).get() == null) {
                cache.put(key, soft ? new SoftReference<>(new byte[500]) : new WeakReference<>(new byte[500]));
            }
        }
    }

    /** Makes a map of lists of strings, and prints the bytes allocated so far. */
    static void holdMap() {
        com.sun.management.ThreadMXBean bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Map<Integer, List<String>> map = new HashMap<>();
        for (int i = 0; i < 200_000; i++) map.computeIfAbsent(i, key -> new ArrayList<>()).add(Integer.toString(i));
        sink = map;
        System.out.println(bean.getCurrentThreadAllocatedBytes());
    }

    static final class Cell {
        final byte[] payload = new byte[200];
        Cell next;
    }

    /** Passes 96 MB through a queue of 6 MB. A cell that has left it still points at the next, unless it is unlinked. */
    static void queue(boolean unlinked) {
        Cell head = new Cell(), tail = head;
        for (int i = 0; i < 400_000; i++) {
            tail = tail.next = new Cell();
            if (i < 25_000) continue;
            Cell gone = head;
            head = gone.next;
            if (unlinked) gone.next = null;
        }
        sink = head;
    }

    /** Writes to each of the 2,000 cards of an old table about once in every 2 MB that it allocates. */
    static void rewriteTable() {
        Object[] table = new Object[2000 * 128];
        Random random = new Random(1);
        for (int i = 0; i < 120_000; i++) table[random.nextInt(table.length)] = new byte[1008];
        sink = table;
    }

    /** Starts a JVM with this one's own options, as test runners do. */
    static void startChild() throws Exception {
        List<String> line = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream().filter(o -> !o.startsWith("-D")).forEach(line::add);
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), "Habits", "arguments"));
        new ProcessBuilder(line).inheritIO().start().waitFor();
    }

    /** Prints how it was started, and then neither ends nor lets itself be ended. */
    static void hang() {
        Runnable forever = () -> {
            while (true) java.util.concurrent.locks.LockSupport.park();
        };
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("hook");
            forever.run();
        }));
        System.out.println(ProcessHandle.current().info().commandLine().orElse(""));
        forever.run();
    }
}
