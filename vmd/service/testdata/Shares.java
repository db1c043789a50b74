import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.Adler32;

/**
 * Works in known shares, until its input ends. The first argument names the work, and a second one asks for virtual
 * threads. Shares of time are kept by the thread's own clocks, so they hold on a loaded machine.
 */
public class Shares {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final int[] TENTHS = {6, 3, 1};
    static final byte[] DATA = new byte[1 << 16];
    static final List<Object> KEPT = new ArrayList<>();
    static final Shares MONITOR = new Shares();
    static final ReentrantLock LOCK = new ReentrantLock();
    static volatile long sink;
    static volatile Object last;

    /** Has neither a call nor a loop, and so no safepoint. */
    static long leaf(long x, long d) {
        return (((x | 1L << 62) / d | 1L << 62) / d | 1L << 62) / d;
    }

    static void callsLeaf() {
        long x = sink, d = x & 7 | 3;
        for (int i = 0; i < 5000; i++) x = leaf(x, d);
        sink = x;
    }

    static void countedLoop() {
        long x = sink;
        for (int i = 0; i < 20000; i++) x = x * 31 + (x >>> 7) ^ i;
        sink = x;
    }

    static void callsNative() {
        Adler32 sum = new Adler32();
        sum.update(DATA);
        sink = sum.getValue();
    }

    static native long spin(long rounds);

    /** The index of the part that is furthest behind its share. */
    static int behind(long[] spent) {
        int found = 0;
        for (int i = 1; i < spent.length; i++) if (spent[i] * TENTHS[found] < spent[found] * TENTHS[i]) found = i;
        return found;
    }

    /**
     * Works in bursts of one length, which span several ticks. A busy kernel switches threads where one reads its clock,
     * and the time since the last tick then goes to the next sample. So each burst gains as much as it loses.
     */
    static void compute() {
        long[] spent = new long[3];
        for (long then = THREADS.getCurrentThreadCpuTime(); ; ) {
            int part = behind(spent);
            for (long start = System.nanoTime(); System.nanoTime() - start < 20_000_000; ) {
                if (part == 0) callsLeaf();
                else if (part == 1) countedLoop();
                else callsNative();
            }
            long now = THREADS.getCurrentThreadCpuTime();
            spent[part] += Math.min(now - then, 50_000_000);
            then = now;
        }
    }

    // In each round these take 24,000, 12,000 and 4,000 bytes.
    static void small() { for (int i = 0; i < 750; i++) last = new byte[16]; }
    static void large() { last = new long[1498]; }
    static void kept() {
        last = new int[996];
        if (KEPT.size() < 5000) KEPT.add(last);
        else KEPT.set((int) (sink++ % 5000), last);
    }

    static void allocate() {
        while (true) {
            small();
            large();
            kept();
        }
    }

    static void nap(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** The time that was waited for each lock. */
    static final AtomicLongArray WAITED = new AtomicLongArray(2);
    static volatile int held = -1;

    static void hold() {
        while (true) {
            if (WAITED.get(0) * 3 < WAITED.get(1) * 7) {
                synchronized (MONITOR) {
                    held = 0;
                    nap(3);
                }
            } else {
                LOCK.lock();
                held = 1;
                nap(3);
                LOCK.unlock();
            }
            while (held >= 0) nap(1);
        }
    }

    static void entersMonitor() { synchronized (MONITOR) { sink++; } }
    static void takesLock() { LOCK.lock(); LOCK.unlock(); }

    static void contend() {
        while (true) {
            while (held < 0) nap(1);
            long start = System.nanoTime();
            if (held == 0) entersMonitor();
            else takesLock();
            WAITED.addAndGet(held, System.nanoTime() - start);
            held = -1;
        }
    }

    static void left() { while (true) { countedLoop(); Thread.yield(); } }
    static void right() { while (true) { callsLeaf(); Thread.yield(); } }

    /** Loaded again and again, to be compiled, deoptimised and unloaded. */
    public static class Guest implements java.util.function.IntUnaryOperator {
        public int applyAsInt(int n) {
            int[] all = new int[n & 63];
            if (n == 19_000) return Integer.toString(n).length();
            return n % 8 == 0 ? all.length : applyAsInt(n - 1) + all.length;
        }
    }

    static void churn() {
        try {
            byte[] bytes = Shares.class.getResourceAsStream("Shares$Guest.class").readAllBytes();
            for (int round = 0; ; round++) {
                Class<?> c = new ClassLoader() {
                    Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
                }.define();
                var guest = (java.util.function.IntUnaryOperator) c.getConstructor().newInstance();
                for (int i = 0; i < 20_000; i++) sink += guest.applyAsInt(i);
                if (round % 4 == 0) System.gc();
                Thread brief = new Thread(Shares::countedLoop, "brief");
                brief.start();
                brief.join();
            }
        } catch (Exception e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    static ThreadFactory factory = Thread::new;

    static void start(String name, Runnable work) {
        Thread thread = factory.newThread(work);
        thread.setName(name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 1) {
            Method toFactory = Class.forName("java.lang.Thread$Builder").getMethod("factory");
            factory = (ThreadFactory) toFactory.invoke(Thread.class.getMethod("ofVirtual").invoke(null));
        }
        switch (args[0]) {
            case "compute" -> start("worker", Shares::compute);
            case "allocate" -> start("worker", Shares::allocate);
            case "c" -> {
                System.load(System.getProperty("library"));
                start("worker", () -> {
                    while (true) spin(1_000_000);
                });
            }
            case "churn" -> start("worker", Shares::churn);
            case "contend" -> {
                start("holder", Shares::hold);
                start("worker", Shares::contend);
            }
            default -> {
                start("left", Shares::left);
                start("right", Shares::right);
            }
        }
        System.out.println("ready");
        System.in.read();
    }
}
