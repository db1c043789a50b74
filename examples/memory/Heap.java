// What the examples of this folder share. Each prints its steps among the lines of the GC log.
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;

final class Heap {
    static final int KB = 1024, MB = 1024 * KB;
    private static final int ARRAY_HEADER = 16;
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();
    private static final MemoryPoolMXBean EDEN = pool("Eden"), SURVIVOR = pool("Survivor"), OLD = pool("Gen");
    private static long oldAtStart;
    static volatile Object garbage;

    private static MemoryPoolMXBean pool(String word) {
        return POOLS.stream().filter(pool -> pool.getName().contains(word)).findFirst().orElseThrow();
    }

    /** Empties the young generation, so that what start-up left behind does not count. */
    static void start() {
        line("");
        System.gc();
        oldAtStart = OLD.getUsage().getUsed();
        System.out.println("start");
    }

    /** Prints a step, and the whole megabytes that the example has in each space. */
    static void show(String step) {
        System.out.println(line(step));
    }

    private static String line(String step) {
        return step + ": eden " + megabytes(EDEN, 0) + " MB, survivor " + megabytes(SURVIVOR, 0) + " MB, old " + megabytes(OLD, oldAtStart) + " MB";
    }

    private static long megabytes(MemoryPoolMXBean pool, long less) {
        return Math.round((pool.getUsage().getUsed() - less) / (double) MB);
    }

    /** An array that takes exactly so many megabytes. */
    static byte[] block(int megabytes) {
        return new byte[megabytes * MB - ARRAY_HEADER];
    }

    /** Makes garbage until Eden has been emptied. */
    static void fillEden() {
        for (long last = 0, now; (now = EDEN.getUsage().getUsed()) >= last - MB; last = now) garbage = new byte[64 * KB];
        garbage = null;
    }
}
