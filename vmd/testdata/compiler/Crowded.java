// release: 21
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntBinaryOperator;

/** Virtual threads yield, block and throw deep in code that is given up, evicted and unloaded meanwhile. */
public class Crowded {
    static final Object LOCK = new Object();
    static int entries;

    public static class Kernel implements IntBinaryOperator {
        public int applyAsInt(int depth, int x) {
            if (depth == 0) {
                if (x % 16 == 0) Thread.yield();
                if (x % 64 == 1) synchronized (LOCK) { entries++; Thread.yield(); }
                if (x % 101 == 0) throw new IllegalStateException();
                return x;
            }
            String text = x % 5 == 0 ? "a".repeat(depth % 3) : "b";
            if (x == 50) x += 3;
            if (x == 100) x ^= 1;
            return applyAsInt(depth - 1, x) / (x % 7 + 2) + x / (depth % 5 + 8) + text.length();
        }
    }

    static long work(IntBinaryOperator kernel) {
        long sum = 0;
        for (int x = 0; x < 150; x++) {
            try {
                sum += kernel.applyAsInt(x % 3 * 110, x);
            } catch (IllegalStateException e) {
                sum++;
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Crowded.class.getResourceAsStream("Crowded$Kernel.class").readAllBytes();
        List<Object> kept = new ArrayList<>();
        List<Future<Long>> sums = new ArrayList<>();
        long total = 0;
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int copy = 0; copy < 80; copy++) {
                var kernel = (IntBinaryOperator) MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getConstructor().newInstance();
                if (copy % 4 != 0) kept.add(kernel);
                if (copy >= 4) sums.get(copy - 4).get();
                sums.add(pool.submit(() -> work(kernel)));
            }
            for (var sum : sums) total += sum.get();
        }
        System.out.println("sum " + total + " " + entries + " " + kept.size());
    }
}
