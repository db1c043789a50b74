// release: 21
// flags: -Xss1m --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/jdk.internal.vm=ALL-UNNAMED
// A deep virtual thread leaves most frames in the heap when it goes on, and nothing that it or others do shows that.

import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.*;

public class DeepStacks {
    static final int DEPTH = 900;
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }
    record Pair(long number, String text) {}
    static volatile Shape shape = new Shape();
    static volatile boolean waiting, released;

    /** Yields at the bottom and on the way back, with values of each kind in each frame. */
    static long descend(int depth, int every, LongSupplier bottom) {
        if (depth == 0) {
            Thread.yield();
            return bottom.getAsLong();
        }
        Pair pair = new Pair(depth, "d" + depth);
        double real = depth / 4.0;
        long below = depth % 3 == 0 ? around(depth - 1, every, bottom) : descend(depth - 1, every, bottom);
        if (depth % every == 0) Thread.yield();
        return below * 31 + pair.number() + pair.text().hashCode() + (long) real + shape.sides();
    }

    static long around(int depth, int every, LongSupplier bottom) {
        try {
            return descend(depth, every, bottom);
        } catch (IllegalStateException e) {
            if (depth < 600) throw e;
            return depth;
        }
    }

    static long deep(LongSupplier bottom) { return descend(DEPTH, 97, bottom); }

    static long locking(int depth, Object[] locks) {
        if (depth == locks.length) {
            Thread.yield();
            return Arrays.stream(locks).filter(Thread::holdsLock).count();
        }
        synchronized (locks[depth]) {
            return descend(20, 7, () -> locking(depth + 1, locks));
        }
    }

    static int overflow(int n) {
        if (n % 1000 == 0 && n < 5000) Thread.yield();
        return overflow(n + 1) + 1;
    }

    static long fingerprint(StackTraceElement[] trace) {
        // How many of the frames fit in a trace depends on those above them.
        return Arrays.stream(trace).filter(f -> f.getMethodName().matches("descend|around")).limit(900)
            .mapToLong(StackTraceElement::getLineNumber).reduce(0, (sum, line) -> sum * 31 + line);
    }

    static <T> FutureTask<T> start(Callable<T> work, Thread[] thread) {
        var task = new FutureTask<>(work);
        thread[0] = Thread.startVirtualThread(task);
        return task;
    }

    static void show(String what, Callable<?> work) throws Exception {
        System.out.println(what + ": " + start(work, new Thread[1]).get());
    }

    static void watch(String what, Runnable pause) throws Exception {
        waiting = released = false;
        Thread[] thread = new Thread[1];
        var task = start(() -> deep(() -> { for (waiting = true; !released; ) pause.run(); return 1; }), thread);
        while (!waiting) Thread.sleep(1);
        Set<Long> seen = new TreeSet<>();
        for (int i = 0; i < 8; i++) seen.add(fingerprint(thread[0].getStackTrace()));
        System.gc();
        released = true;
        LockSupport.unpark(thread[0]);
        System.out.println(what + ": " + seen + " " + task.get());
    }

    public static void main(String[] args) throws Exception {
        Field continuation = Class.forName("java.lang.VirtualThread").getDeclaredField("cont");
        Method isEmpty = continuation.getType().getDeclaredMethod("isEmpty");
        continuation.setAccessible(true);
        isEmpty.setAccessible(true);
        LongSupplier allThawed = () -> {
            try {
                return (Boolean) isEmpty.invoke(continuation.get(Thread.currentThread())) ? 1 : 0;
            } catch (ReflectiveOperationException e) {
                throw new Error(e);
            }
        };
        show("shallow", () -> allThawed.getAsLong());
        show("all thawed", () -> { long[] all = {0}; deep(() -> all[0] = allThawed.getAsLong()); return all[0]; });

        for (int every : new int[] {1, 2, 13, 50, 1000}) show("returns", () -> descend(DEPTH, every, () -> 1));
        show("up and down", () -> deep(() -> { long sum = 0; for (int d = 0; d < 300; d += 7) sum += descend(d, 29, () -> 2); return sum; }));
        show("collected", () -> deep(() -> { System.gc(); Thread.yield(); return new int[100_000].length; }));
        show("caught", () -> deep(() -> { throw new IllegalStateException(); }));
        var stackless = new RuntimeException("made before");
        show("unwound", () -> { try { return deep(() -> { throw stackless; }); } catch (RuntimeException e) { return e; } });
        show("traced", () -> deep(() -> fingerprint(new Throwable().getStackTrace())));
        show("walked", () -> deep(() -> StackWalker.getInstance().walk(s -> s.filter(f -> f.getMethodName().equals("descend")).count())));
        Object[] locks = new Object[30];
        Arrays.setAll(locks, i -> i % 5 == 4 ? locks[0] : new Object());
        show("locked", () -> locking(0, locks) + " " + Thread.holdsLock(locks[0]));
        show("overflowed", () -> deep(() -> { try { return overflow(0); } catch (StackOverflowError e) { return -1; } }));
        show("kept", () -> {
            Object held = new Object();
            var weak = new WeakReference<>(held);
            deep(() -> { System.gc(); return 0; });
            return weak.get() == held;
        });
        watch("parked", LockSupport::park);
        watch("spinning", Thread::onSpinWait);
        watch("yielding", () -> { for (int i = 0; i < 1000; i++) Thread.onSpinWait(); Thread.yield(); });
        show("invalidated", () -> deep(() -> {
            try {
                shape = (Shape) Class.forName("DeepStacks$Square").getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new Error(e);
            }
            Thread.yield();
            return 0;
        }));
    }
}
