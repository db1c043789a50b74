// Shortest paths with a priority queue, sorted maps and bit sets.
// args: 60
import java.util.*;

public class Routes {
    record Road(int to, int length) {}
    record Visit(int town, long distance) implements Comparable<Visit> {
        public int compareTo(Visit other) { return Long.compare(distance, other.distance); }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        List<List<Road>> roads = new ArrayList<>();
        for (int town = 0; town < 20_000; town++) {
            roads.add(new ArrayList<>());
            for (int i = 0; i < 4; i++) roads.get(town).add(new Road(random.nextInt(20_000), 1 + random.nextInt(99)));
        }
        long sum = 0;
        for (int start = Integer.parseInt(args[0]); start > 0; start--) {
            BitSet settled = new BitSet();
            TreeMap<Long, Integer> byDistance = new TreeMap<>();
            PriorityQueue<Visit> queue = new PriorityQueue<>(List.of(new Visit(start % 20_000, 0)));
            for (Visit v; (v = queue.poll()) != null; ) {
                if (settled.get(v.town)) continue;
                settled.set(v.town);
                byDistance.merge(v.distance, 1, Integer::sum);
                for (Road r : roads.get(v.town)) if (!settled.get(r.to)) queue.add(new Visit(r.to, v.distance + r.length));
            }
            sum = sum * 31 + byDistance.headMap(300L).hashCode() + settled.cardinality();
        }
        System.out.println("checksum " + sum);
    }
}
