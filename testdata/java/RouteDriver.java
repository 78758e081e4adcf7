import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/** A route planner on one thread: it builds a road map, searches it, and keeps the trees of its latest searches. */
public class RouteDriver {
    static final int SIDE = 320, SEARCHES = 200, KEPT = 12;

    record Road(Town to, int length) {}

    record Visit(Town town, Visit from, long distance) {}

    static final class Town {
        final String name;
        final List<Road> roads = new ArrayList<>();

        Town(String name) { this.name = name; }
    }

    public static void main(String[] args) {
        Random r = new Random(11);
        Town[] towns = new Town[SIDE * SIDE];
        for (int i = 0; i < towns.length; i++) {
            towns[i] = new Town("town " + i / SIDE + "/" + i % SIDE);
            if (i % SIDE > 0) join(towns[i], towns[i - 1], r);
            if (i >= SIDE) join(towns[i], towns[i - SIDE], r);
        }
        ArrayDeque<Map<String, Visit>> latest = new ArrayDeque<>();
        long checksum = 0;
        for (int i = 0; i < SEARCHES; i++) {
            latest.add(search(towns[r.nextInt(towns.length)], 1000 + r.nextInt(24_000)));
            for (Visit visit : latest.getLast().values()) checksum += (visit.town.name + " at " + visit.distance).length();
            if (latest.size() > KEPT) latest.remove();
        }
        Common.finish(checksum + towns.length + latest.size());
    }

    static void join(Town a, Town b, Random r) {
        int length = 1 + r.nextInt(100);
        a.roads.add(new Road(b, length));
        b.roads.add(new Road(a, length));
    }

    static Map<String, Visit> search(Town start, int reach) {
        Map<String, Visit> settled = new HashMap<>();
        PriorityQueue<Visit> open = new PriorityQueue<>((a, b) -> Long.compare(a.distance, b.distance));
        open.add(new Visit(start, null, 0));
        while (settled.size() < reach) {
            Visit visit = open.remove();
            if (settled.putIfAbsent(visit.town.name, visit) != null) continue;
            for (Road road : visit.town.roads) open.add(new Visit(road.to, visit, visit.distance + road.length));
        }
        return settled;
    }
}
