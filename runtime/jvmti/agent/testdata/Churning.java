import java.lang.instrument.ClassDefinition;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;

/**
 * Redefines two hot, inlined classes together, over and over, beside threads that run them. Where the JDK has virtual
 * threads, some of those sleep in frames of old versions.
 */
public class Churning {
    /** No version is below oldest or above newest. */
    static volatile int oldest, newest;
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        int rounds = Integer.getInteger("rounds");
        ExecutorService platform = Executors.newCachedThreadPool();
        ExecutorService sleepers = Runtime.version().feature() < 21 ? platform
            : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        List<Future<?>> workers = new ArrayList<>();
        workers.add(platform.submit(() -> work(() -> {})));
        for (int millis : new int[] {1, 3, 30}) {
            workers.add(sleepers.submit(() -> work(() -> LockSupport.parkNanos(millis * 1_000_000L))));
        }
        byte[] outer = Agent.bytesOf(Outer.class), inner = Agent.bytesOf(Inner.class);
        long early = 0;
        for (int version = 1; version <= rounds; version++) {
            newest = version;
            Agent.redefine(numbered(Outer.class, outer, version), numbered(Inner.class, inner, version));
            oldest = version;
            for (int calls = version % 50 == 0 ? 50_000 : 1; calls > 0; calls--) {
                check(() -> {});
            }
            if (version == rounds / 5) {
                early = memory(outer, version);
            }
        }
        long growth = memory(outer, rounds) - early;
        done = true;
        for (Future<?> worker : workers) {
            worker.get();
        }
        platform.shutdown();
        System.out.println(growth < 1 << 20 ? "level" : "grew by " + growth);
    }

    /** Writes a version into the class's text and its int constant. */
    static ClassDefinition numbered(Class<?> c, byte[] file, int version) {
        byte[] bytes = Agent.replace(file, "#00000", "#" + Integer.toString(100_000 + version).substring(1));
        String number = "\u0012\u0034" + (char) (version >> 8) + (char) (version & 0xFF);
        return new ClassDefinition(c, Agent.replace(bytes, "\u0012\u0034\0\0", number));
    }

    static void work(Runnable pause) {
        while (!done) {
            check(pause);
        }
    }

    static void check(Runnable pause) {
        int least = oldest;
        int version = Outer.run(pause);
        if (version < least || version > newest) {
            throw new AssertionError("version " + version + " ran after " + least);
        }
    }

    static int versionIn(String text) {
        return Integer.parseInt(text, 1, text.length(), 10);
    }

    /** Runtime's figures would not do: under Z they count whole pages. */
    static long liveBytes() throws Exception {
        String histogram = (String) ManagementFactory.getPlatformMBeanServer().invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
            new Object[] {new String[0]}, new String[] {String[].class.getName()});
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ')).trim());
    }

    static long memory(byte[] outer, int version) throws Exception {
        System.gc();
        Agent.redefine(numbered(Outer.class, outer, version)); // which frees what only dead frozen frames held
        long used = liveBytes();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            used += pool.getName().equals("Metaspace") ? pool.getUsage().getUsed() : 0;
        }
        return used;
    }
}

class Outer {
    static int run(Runnable pause) {
        int own = 0x12340000;
        pause.run();
        own &= 0xFFFF;
        if (Churning.versionIn("#00000") != own || Inner.version() < own) {
            throw new AssertionError("version " + own + " is mixed with another");
        }
        return own;
    }
}

class Inner {
    static int version() {
        int own = 0x12340000;
        return own & 0xFFFF;
    }
}
