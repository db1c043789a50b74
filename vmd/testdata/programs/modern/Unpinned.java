// release: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
// With two carriers, this ends only if virtual threads give them up in and for monitors.

import java.util.*;
import java.util.concurrent.*;

public class Unpinned {
    static final Object lock = new Object();
    static final ScopedValue<Integer> ID = ScopedValue.newInstance();
    static int counter;

    static class Slot {
        private Integer value;
        synchronized void put(int v) throws InterruptedException { while (value != null) wait(); value = v; notifyAll(); }
        synchronized int take() throws InterruptedException { while (value == null) wait(2); int v = value; value = null; notifyAll(); return v; }
    }

    static void count(int id) {
        for (int i = 0; i < 500; i++) {
            synchronized (lock) {
                int seen = counter;
                synchronized (lock) { if (i % 8 == 0) Thread.yield(); }
                if (!Thread.holdsLock(lock) || ID.get() != id) throw new AssertionError();
                counter = seen + 1;
            }
        }
    }

    static Thread reach(Thread.State state, Callable<?> task) throws InterruptedException {
        Thread t = Thread.startVirtualThread(() -> { try { task.call(); } catch (Exception e) { System.out.println(e + " " + Thread.interrupted()); } });
        while (t.getState() != state) Thread.sleep(1);
        System.out.println(state + " " + t.getStackTrace()[0].getMethodName().replaceAll("\\$.*", ""));
        return t;
    }

    public static void main(String[] args) throws Exception {
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 100; i++) { int id = i; pool.execute(() -> ScopedValue.where(ID, id).run(() -> count(id))); }
            ScopedValue.where(ID, -1).run(() -> count(-1));
            Slot slot = new Slot();
            List<Future<Long>> sums = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                pool.submit(() -> { for (int n = 0; n < 300; n++) slot.put(n); return 0; });
                sums.add(pool.submit(() -> { long sum = 0; for (int n = 0; n < 300; n++) sum += slot.take(); return sum; }));
            }
            long total = 0;
            for (var sum : sums) total += sum.get();
            System.out.println(total);
        }
        System.out.println(counter);

        Thread blocked;
        synchronized (lock) { blocked = reach(Thread.State.BLOCKED, () -> { synchronized (lock) { return counter++; } }); System.gc(); }
        blocked.join();
        Thread waiting = reach(Thread.State.WAITING, () -> { synchronized (lock) { try { lock.wait(); } finally { System.out.println(Thread.holdsLock(lock)); } return 0; } });
        synchronized (lock) { waiting.interrupt(); Thread.sleep(20); System.gc(); }
        waiting.join();
        Thread timed = reach(Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(1_000_000); return counter++; } });
        synchronized (lock) { lock.notify(); System.out.println(timed.getState()); }
        timed.join();
        System.out.println(counter);
    }
}
