import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntConsumer;
import java.util.zip.*;

/** Fills the holders that its arguments name, prints "ready", and adds a third as much for each line of input. */
public class Holders {
    static class Order {
        final String id;
        final byte[] body = new byte[1000];

        Order(int i) { id = "order-" + i; }
    }

    static class User {
        final List<Order> history = new ArrayList<>();
    }

    static class Service {
        final ExecutorService pool = Executors.newSingleThreadExecutor();
        final Map<String, User> users = new ConcurrentHashMap<>();
        final ThreadLocal<List<Order>> trail = ThreadLocal.withInitial(ArrayList::new);
        final List<InputStream> files = new ArrayList<>();

        void open() {
            try {
                files.add(new FileInputStream("/dev/null"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static class Lru extends LinkedHashMap<Integer, Order> {
        final int most;

        Lru(int most) { this.most = most; }

        protected boolean removeEldestEntry(Map.Entry<Integer, Order> eldest) { return size() > most; }
    }

    static class PageCache {
        final Map<Integer, Order> pages = new HashMap<>();
        long maxMemory = 100_000_000, usedMemory;

        void put(int i) {
            pages.put(i, new Order(i));
            usedMemory += 1000;
        }
    }

    static class Port {
        byte[] buffer;

        void resize(int megabytes) { buffer = new byte[megabytes << 20]; }
    }

    static final int COUNT = 9000;
    static final Map<String, Order> CACHE = new ConcurrentHashMap<>();
    static final Map<Integer, Order> ENDLESS = Collections.synchronizedMap(new Lru(100_000_000));
    static final Map<Integer, Order> RECENT = new Lru(8500);
    static final Map<Integer, Order> ROOMY = new Lru(100_000);
    static final Map<Integer, Order> LITERAL = new LinkedHashMap<Integer, Order>(16, 0.75f, true) {
        protected boolean removeEldestEntry(Map.Entry<Integer, Order> eldest) { return size() > 100_000; }
    };
    static final Map<Integer, Port> PORTS = new HashMap<>();
    static final PageCache PAGES = new PageCache();
    static final Map<String, User> USERS = new TreeMap<>();
    static final Set<Order> SEEN = new HashSet<>();
    static final Timer TIMER = new Timer(true);
    static final BlockingQueue<Order> BOUNDED = new LinkedBlockingQueue<>(12_000);
    static final Queue<Order> WINDOW = new LinkedList<>();
    static final Order[] TABLE = new Order[COUNT];
    static final List<ByteBuffer> BUFFERS = new ArrayList<>();
    static final Map<Integer, Deflater> DEFLATERS = new HashMap<>();
    static final List<Inflater> INFLATERS = new ArrayList<>(), ENDED = new ArrayList<>();

    static final List<Object> A = new ArrayList<>(), B = new ArrayList<>(), C = new ArrayList<>(), D = new ArrayList<>(),
        E = new ArrayList<>(), F = new ArrayList<>(), G = new ArrayList<>(), H = new ArrayList<>(), I = new ArrayList<>(),
        J = new ArrayList<>(), K = new ArrayList<>(), L = new ArrayList<>(), M = new ArrayList<>();

    /** No list has many of these, and none has one to itself. */
    static void scatter(int i, Object item) {
        List<List<Object>> lists = List.of(A, B, C, D, E, F, G, H, I, J, K, L, M);
        lists.get(i % lists.size()).add(item);
        lists.get((i + 1) % lists.size()).add(item);
    }

    /** The same orders in each round, but in other lists. */
    static void reshuffle(int i) {
        List<List<Object>> lists = List.of(A, B, C, D, E, F, G, H, I, J, K, L, M);
        if (i < COUNT && i % 4 == 0) scatter(i, new Order(i));
        if (i == COUNT) {
            List<Object> all = new ArrayList<>(new LinkedHashSet<>(lists.stream().flatMap(List::stream).toList()));
            lists.forEach(List::clear);
            for (int at = 0; at < all.size(); at++) scatter(5 * at, all.get(at));
        }
    }

    static IntConsumer filler(String holder, Service service) {
        switch (holder) {
            case "cache": return i -> CACHE.put("/item?id=" + i, new Order(i));
            case "endless": return i -> ENDLESS.put(i, new Order(i));
            case "recent": return i -> RECENT.put(i, new Order(i));
            case "roomy": return i -> ROOMY.put(i, new Order(i));
            case "literal": return i -> LITERAL.put(i, new Order(i));
            case "pages": return PAGES::put;
            case "scattered": return i -> { if (i % 4 == 0) scatter(i, new Order(i)); };
            case "texts": return i -> { if (i % 4 == 0) scatter(i, "text".repeat(250) + i); };
            case "buffer": return i -> { if (i % COUNT == 0) PORTS.computeIfAbsent(1, k -> new Port()).resize(i == 0 ? 1 : 2); };
            case "reshuffled": return Holders::reshuffle;
            case "users": return i -> USERS.computeIfAbsent("u" + i / 2, k -> new User()).history.add(new Order(i));
            case "history": return i -> service.users.computeIfAbsent("u" + i % 9, k -> new User()).history.add(new Order(i));
            case "set": return i -> SEEN.add(new Order(i));
            case "trail": return i -> service.trail.get().add(new Order(i));
            case "bounded": return i -> BOUNDED.offer(new Order(i));
            case "table": return i -> TABLE[i % COUNT] = new Order(i);
            case "direct": return i -> { if (i % 30 == 0) BUFFERS.add(ByteBuffer.allocateDirect(1 << 16).slice()); };
            case "deflaters": return i -> { if (i % 40 == 0) DEFLATERS.put(i, new Deflater()); };
            case "inflaters": return i -> { if (i % 15 == 0) INFLATERS.add(new Inflater()); };
            case "ended": return i -> { ENDED.add(new Inflater()); ENDED.get(i).end(); };
            case "files": return i -> { if (i % 50 == 0) service.open(); };
            case "window":
                return i -> {
                    for (int turn = 0; turn < 2; turn++) WINDOW.add(new Order(i));
                    while (WINDOW.size() > Math.min(i + 1, COUNT)) WINDOW.remove();
                };
            case "pool":
                return i -> {
                    Order order = new Order(i);
                    service.pool.submit(() -> { Thread.sleep(Long.MAX_VALUE); return order; });
                };
            case "timer":
                return i -> TIMER.schedule(new TimerTask() {
                    final Order order = new Order(i);

                    public void run() {}
                }, 100_000_000);
            default: throw new IllegalArgumentException(holder);
        }
    }

    public static void main(String[] args) throws Exception {
        Service service = new Service();
        int filled = 0;
        do {
            int end = filled == 0 ? COUNT : filled + COUNT / 3;
            for (String holder : args) {
                IntConsumer filler = filler(holder, service);
                for (int i = filled; i < end; i++) filler.accept(i);
            }
            filled = end;
            System.out.println("ready");
        } while (System.in.read() >= 0);
        Runtime.getRuntime().halt(service.hashCode() & 0);
    }
}
