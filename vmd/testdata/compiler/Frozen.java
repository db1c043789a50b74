// release: 21
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;

/** Parks a virtual thread in each of many codes, has those given up, and then lets half the threads end and drops the rest. */
public class Frozen {
    static final MemoryPoolMXBean CACHE = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().startsWith("Code")).findAny().get();
    static final int COPIES = 60, PARK = -1, RARE = -2;

    static void pause(int x) { if (x == PARK) LockSupport.park(); }

    public static class Kernel implements IntUnaryOperator {
        public int applyAsInt(int x) {
            if (x == RARE) return 0;
            pause(x);
            return x / (x % 7 + 9) + x / (x % 5 + 8) + x / (x % 3 + 7) + x / (x % 11 + 20) + 1;
        }
    }

    static long used() {
        System.gc();
        return CACHE.getUsage().getUsed();
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Frozen.class.getResourceAsStream("Frozen$Kernel.class").readAllBytes();
        List<IntUnaryOperator> kept = new ArrayList<>();
        Thread[] threads = new Thread[COPIES];
        int[] results = new int[COPIES];
        for (int i = 0; i < 5000; i++) pause(0);
        long before = used();
        for (int copy = 0; copy < COPIES; copy++) {
            var kernel = (IntUnaryOperator) MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getConstructor().newInstance();
            kept.add(kernel);
            for (int i = 0; i < 5000; i++) kernel.applyAsInt(i);
            int index = copy;
            threads[copy] = Thread.startVirtualThread(() -> results[index] = kernel.applyAsInt(PARK));
            while (threads[copy].getState() != Thread.State.WAITING) Thread.sleep(1);
            kernel.applyAsInt(RARE);
        }
        long parked = used() - before;
        for (int copy = 0; copy < COPIES; copy += 2) {
            LockSupport.unpark(threads[copy]);
            threads[copy].join();
        }
        long half = used() - before;
        Arrays.fill(threads, null);
        System.out.println("sum " + Arrays.stream(results).sum() + " bytes " + parked + " " + half + " " + (used() - before) + " of " + kept.size());
    }
}
