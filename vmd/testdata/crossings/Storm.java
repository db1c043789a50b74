import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** Threads compute known results, while everything that must not change a result is done to them at random. */
public class Storm {
    static final long MILLIS = Long.getLong("millis", 3000);
    static final int SEEDS = 16;
    static final int[] ONES = {1, 1, 1, 1};
    static volatile boolean isOver;
    static volatile int stops;
    static volatile IntUnaryOperator plugin = new Plugin();

    record Pair(int number, String text) {}

    /** Any odd number in place of FIRST gives the same results. */
    public static class Plugin implements IntUnaryOperator {
        @Override
        public int applyAsInt(int seed) {
            int odd = Tool.FIRST;
            int[] numbers = new int[64];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = seed + i;
            }
            if (seed % 64 == 0) {
                Thread.yield();
            }
            return numbers[seed & 63] + odd % 2;
        }
    }

    static int descend(int seed, int depth, Pair outer) {
        int odd = Tool.FIRST;
        Pair pair = new Pair(seed + odd % 2, outer.text());
        if (depth == 0) {
            return leaf(pair.number());
        }
        try {
            return descend(seed * 31 + 1, depth - 1, pair) + pair.number() + pair.text().length();
        } catch (ArithmeticException e) {
            return depth % 3 == 0 ? pair.number() : seed / (depth % 3 / 2);
        }
    }

    static int leaf(int seed) {
        StringBuffer text = new StringBuffer();
        int[] sums = new int[ONES.length];
        for (int i = 0; i < 50; i++) {
            seed = plugin.applyAsInt(seed) * 7 + text.append(i).length();
        }
        Tool.callBack(() -> Tool.addInCritical(ONES, sums, 0));
        return sums[3] + seed / (seed >> 4 & 3);
    }

    static int overflow(int depth) {
        return overflow(depth + 1) + 1;
    }

    static int compute(int seed) {
        try {
            return seed == 0 && stops % 64 == 0 ? overflow(0) : descend(seed, seed * seed, new Pair(0, "s" + seed));
        } catch (StackOverflowError e) {
            return descend(seed, 0, new Pair(0, ""));
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static void rewriteLocals(Thread thread, Method method) {
        int depth = Tool.depthOf(thread, method), seed = depth < 0 ? -1 : Tool.getInt(thread, depth, 0);
        if (seed != -1) {
            Tool.setInt(thread, depth, 0, seed);
            Object pair = Tool.getObject(thread, depth, 4);
            if (pair != null) {
                Tool.setObject(thread, depth, 4, pair);
            }
        }
    }

    /** Errors are left unchecked: a thread may be anywhere, and a redefinition takes breakpoints away. */
    static void meddle(Random random, Thread thread) throws Exception {
        Method descend = Tool.method(Storm.class, "descend");
        Method[] methods = {descend, Tool.method(Storm.class, "leaf"), Tool.method(plugin.getClass(), "applyAsInt")};
        Method method = methods[random.nextInt(methods.length)];
        int line = random.nextInt(8);
        switch (random.nextInt(8)) {
            case 0 -> Tool.redefine(method.getDeclaringClass(), Tool.FIRST + 2 * random.nextInt(2));
            case 1 -> plugin = (IntUnaryOperator) Tool.copyOf("Storm$Plugin").getConstructor().newInstance();
            case 2 -> {
                Tool.setBreakpoint(method, line, true);
                Thread.sleep(1);
                Tool.setBreakpoint(method, line, false);
            }
            case 3 -> {
                Tool.setStepping(thread, true);
                Thread.sleep(1);
                Tool.setStepping(thread, false);
            }
            case 4 -> thread.getStackTrace();
            case 5 -> {
                Tool.suspend(thread);
                if (Tool.depthOf(thread, methods[2]) == 0) {
                    Tool.popFrame(thread);
                }
                Tool.resume(thread);
            }
            default -> {
                Tool.suspend(thread);
                rewriteLocals(thread, descend);
                Tool.resume(thread);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Tool.check(Tool.attach());
        Tool.atBreakpoint = Tool.atStep = bci -> stops++;
        int[] known = new int[SEEDS];
        for (int seed = 1; seed < SEEDS; seed++) {
            known[seed] = compute(seed);
        }
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(Tool.start(i > 0, () -> {
                for (int round = 0; !isOver; round++) {
                    int seed = round % SEEDS, result = compute(seed);
                    if (seed != 0 && result != known[seed]) {
                        throw new AssertionError(result + " for " + seed + ", and not " + known[seed]);
                    }
                }
            }));
        }
        Tool.keepTracing("Storm::descend");
        Tool.keepTracing("Storm$Plugin::applyAsInt");
        Random random = new Random();
        long end = System.currentTimeMillis() + MILLIS;
        while (System.currentTimeMillis() < end || stops == 0 || Tool.awaitsTrace) {
            Thread.sleep(random.nextInt(10));
            meddle(random, threads.get(random.nextInt(threads.size())));
        }
        isOver = true;
        for (Thread thread : threads) {
            thread.join();
        }
        Tool.show("results", Arrays.hashCode(known));
    }
}
