// release: 21
// Frames of every kind survive yields, collections, and classes that invalidate their code while they are frozen.

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Yielding {
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }
    record Pair(long number, String text) {}
    static volatile Shape shape = new Shape();

    static double descend(int depth, long wide, double real, String text, int a, int b, int c, int[] last) {
        Pair pair = new Pair(wide + depth, text);
        if (depth == 0) {
            Thread.yield();
            if (a % 7 == 0) throw new IllegalStateException(text);
            return real;
        }
        double below = descend(depth - 1, wide * 3, real + 0.5, text + depth, a, c, b, new int[] {last[0] + 1});
        return below + pair.number() + pair.text().length() + b + last[0];
    }

    static double work(int id) {
        Thread self = Thread.currentThread();
        double sum = 0;
        for (int i = 0; i < 300; i++) {
            try {
                sum += descend(i % 6, id, i, "t", i, id, 2, new int[1]);
            } catch (IllegalStateException e) {
                sum += e.getMessage().length();
            }
            if (Thread.currentThread() != self) throw new AssertionError();
        }
        return sum;
    }

    static int sidesAfter(Runnable pause) { pause.run(); return shape.sides(); }
    static int overflow(int n) { if (n == 500) Thread.yield(); return overflow(n + 1) + 1; }
    static class Initialiser { static final int VALUE; static { LockSupport.parkNanos(1_000_000); VALUE = 5; } }
    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(f -> !f.getMethodName().equals("await") && !f.getMethodName().contains("cquire")).map(StackTraceElement::getMethodName).toList();
    }

    public static void main(String[] args) throws Throwable {
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Double>> sums = new ArrayList<>();
            for (int i = 0; i < 100; i++) { int id = i; sums.add(pool.submit(() -> work(id))); }
            System.gc();
            double total = 0;
            for (var sum : sums) total += sum.get();
            System.out.println(total);

            var gate = new Semaphore(40_000);
            Runnable pause = gate::acquireUninterruptibly;
            Future<Integer> sides = pool.submit(() -> { int n = 0; for (int i = 0; i <= 40_000; i++) n += sidesAfter(pause); return n; });
            while (!gate.hasQueuedThreads()) Thread.sleep(1);
            shape = (Shape) Class.forName("Yielding$Square").getDeclaredConstructor().newInstance();
            System.gc();
            gate.release();
            System.out.println(sides.get());

            System.out.println(pool.submit(() -> { try { return overflow(0); } catch (StackOverflowError e) { return -1; } }).get());
            System.out.println(pool.submit(() -> Initialiser.VALUE).get());
            MethodHandle handle = MethodHandles.lookup().findStatic(Yielding.class, "work", MethodType.methodType(double.class, int.class));
            System.out.println(pool.submit(() -> { try { return (double) handle.invokeExact(1); } catch (Throwable e) { throw new Error(e); } }).get());
            System.out.println(pool.submit(() -> Yielding.class.getDeclaredMethod("work", int.class).invoke(null, 2)).get());
            System.out.println(pool.submit(() -> StackWalker.getInstance().walk(s -> s.map(f -> f.getClassName()).toList())).get());
        }
        var done = new CountDownLatch(1);
        Thread parked = Thread.startVirtualThread(() -> { try { done.await(); } catch (InterruptedException e) { throw new Error(e); } });
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println(names(parked.getStackTrace()).stream().filter(n -> !n.startsWith("lambda")).toList());
        done.countDown();
        var started = new CountDownLatch(1);
        Thread busy = Thread.startVirtualThread(() -> { started.countDown(); while (!Thread.interrupted()) Thread.onSpinWait(); });
        started.await();
        System.out.println(names(busy.getStackTrace()).getLast());
        busy.interrupt();
        busy.join();
    }
}
