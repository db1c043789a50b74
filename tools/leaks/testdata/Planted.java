import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.concurrent.*;

/** Plants the leaks that its arguments name, prints "ready", and waits for the end of its input. */
public class Planted {
    static class Session {
        final String locale = new String("en_GB.UTF-8".toCharArray());
        final byte[] state = new byte[500];
    }

    static class Bus {
        final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    }

    static class Window implements Runnable {
        final int[] pixels = new int[2000];

        public void run() {}
    }

    static class Link {
        Link next;
        final Session session = new Session();
    }

    static class Handle extends Session {
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    public static class Plugin {
        static final byte[] TABLE = new byte[Integer.getInteger("table", 300_000)];
    }

    static class PluginLoader extends ClassLoader {
        Class<?> define() throws Exception {
            try (InputStream in = Planted.class.getResourceAsStream("Planted$Plugin.class")) {
                byte[] code = new byte[1 << 16];
                return defineClass("Planted$Plugin", code, 0, in.read(code));
            }
        }
    }

    static final int COUNT = Integer.getInteger("count", 20_000);
    static final Map<Integer, Session> SESSIONS = new HashMap<>();
    static final Map<Integer, Session> SORTED = new TreeMap<>();
    static final List<Session> QUEUE = new LinkedList<>();
    static final ThreadLocal<List<Session>> HISTORY = ThreadLocal.withInitial(ArrayList::new);
    static final Bus BUS = new Bus();
    static final List<Object> HOOKS = new ArrayList<>();
    static final List<String> TEXTS = new ArrayList<>();
    static final StringBuilder LOG = new StringBuilder();
    static Link chain;

    static void times(int count, java.util.function.IntConsumer action) {
        for (int i = 0; i < count; i++) action.accept(i);
    }

    static void inWorkers(int threads, Runnable task) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads, work -> new Thread(work, "<b>worker\033[2J"));
        for (int i = 0; i < threads; i++) pool.submit(task).get();
    }

    static void plant(String leak) throws Exception {
        switch (leak) {
            case "map": times(COUNT, i -> SESSIONS.put(i, new Session())); break;
            case "tree": times(COUNT, i -> SORTED.put(i, new Session())); break;
            case "queue": times(COUNT, i -> QUEUE.add(new Session())); break;
            case "shared": times(COUNT, i -> { SESSIONS.put(i, new Session()); QUEUE.add(SESSIONS.get(i)); }); break;
            case "chain": times(COUNT, i -> { Link link = new Link(); link.next = chain; chain = link; }); break;
            case "buffers": times(4, i -> HOOKS.add(new byte[3 << 20])); break;
            case "threadlocal": inWorkers(1, () -> times(COUNT, i -> HISTORY.get().add(new Session()))); break;
            case "threadlocals": inWorkers(20, () -> times(1000, i -> HISTORY.get().add(new Session()))); break;
            case "listeners": times(1000, i -> BUS.listeners.add(new Window())); break;
            case "log": times(COUNT, i -> LOG.append(new char[500])); break;
            case "finalizers": times(COUNT, i -> HOOKS.add(new Handle())); HOOKS.clear(); System.gc(); break;
            case "texts": times(3000, i -> TEXTS.add(new String("<i>\u043f\u0440\u0438\u0432\u0435\u0442\n".toCharArray()))); break;
            case "loaders":
                for (int i = 0; i < 30; i++) HOOKS.add(new PluginLoader().define().getConstructor().newInstance());
                break;
            case "closed":
                URL[] path = {Planted.class.getProtectionDomain().getCodeSource().getLocation()};
                try (URLClassLoader loader = new URLClassLoader(path, null)) {
                    HOOKS.add(loader.loadClass("Planted$Plugin").getConstructor().newInstance());
                }
                break;
            default:
        }
    }

    public static void main(String[] args) throws Exception {
        List<Session> batch = new ArrayList<>();
        for (String leak : args) {
            plant(leak);
            if (leak.equals("local")) times(COUNT, i -> batch.add(new Session()));
        }
        System.out.println("ready");
        System.in.read();
        System.exit(batch.size() & 0);
    }
}
