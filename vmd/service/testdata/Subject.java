import java.lang.ref.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Holds a known state. Each letter on standard input is an order, answered with "done". */
public class Subject {
    static class Base { long wide = 1L << 40; byte small = -2; }
    static class Marker extends Base { int index; char letter = '\u20ac'; double half; Marker previous; }
    static class OnStack {}
    static class Garbage { int value; }
    public static class Guest {}
    static class Finalized {
        @SuppressWarnings("deprecation") protected void finalize() { forever(); }
    }

    static final Marker[] markers = new Marker[200_000];
    static final long[] longs = new long[300_001];
    static final byte[] bytes = new byte[20 << 20];
    static final Reference<Object> weak = new WeakReference<>(markers);
    static final List<Object> kept = new ArrayList<>();
    static volatile Object sink;

    static void forever() {
        try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    interface Work { void run() throws Exception; }

    static class Actor extends Thread {
        final Work work;
        Actor(String name, Work work) { super("t-" + name); this.work = work; setDaemon(true); }
        public void run() { try { work.run(); } catch (Exception e) { throw new AssertionError(e); } }
        Actor until(State wanted) { while (getState() != wanted) Thread.yield(); return this; }
    }

    static Actor start(String name, Work work) {
        Actor actor = new Actor(name, work);
        actor.start();
        return actor;
    }

    static synchronized void holdClass(Object inner) {
        OnStack local = new OnStack();
        synchronized (inner) { synchronized (inner) { forever(); } }
        sink = local;
    }

    /** Has two threads load the same classes of the library at once, so that some are defined twice. */
    static void raceToLoad() throws Exception {
        var arrived = new java.util.concurrent.atomic.AtomicInteger();
        Work load = () -> {
            int round = 0;
            for (String name : "Phaser Exchanger ConcurrentSkipListMap LinkedTransferQueue SubmissionPublisher PriorityBlockingQueue".split(" ")) {
                arrived.incrementAndGet();
                for (round += 2; arrived.get() < round; ) Thread.onSpinWait();
                Class.forName("java.util.concurrent.".concat(name), false, null);
            }
        };
        Actor rival = start("rival", load);
        load.run();
        rival.join();
    }

    static void threads() throws Exception {
        Object signal = new Object(), fork = new Object();
        start("holder", () -> holdClass(new int[0])).until(Thread.State.TIMED_WAITING);
        start("blocked", () -> { synchronized (Subject.class) { sink = null; } }).until(Thread.State.BLOCKED);
        start("notified", () -> { synchronized (signal) { signal.wait(); } }).until(Thread.State.WAITING);
        start("waiter", () -> { synchronized (signal) { signal.wait(Integer.MAX_VALUE); } }).until(Thread.State.TIMED_WAITING);
        start("notifier", () -> { synchronized (signal) { signal.notify(); forever(); } }).until(Thread.State.TIMED_WAITING);
        start("latch \u00e9\u20ac", new CountDownLatch(1)::await).until(Thread.State.WAITING);

        ReentrantLock lock = new ReentrantLock();
        Semaphore go = new Semaphore(0);
        start("left", () -> { synchronized (fork) { go.acquire(); lock.lock(); } }).until(Thread.State.WAITING);
        start("right", () -> { lock.lock(); synchronized (fork) { sink = null; } }).until(Thread.State.BLOCKED);
        go.release();
        while (!lock.hasQueuedThreads()) Thread.yield();
    }

    static void obey(int order) throws Exception {
        switch (order) {
            case 'c' -> start("churn", () -> { for (;;) sink = new Garbage(); });
            case 's' -> { for (int i = 0; i < 3; i++) start("starve", () -> { for (;;) sink = new byte[20_000]; }); }
            case 'f' -> { for (int i = 0; i < 8; i++) new Finalized(); System.gc(); }
            case 'o' -> { try { for (;;) kept.add(new long[1 << 20]); } catch (OutOfMemoryError e) { kept.clear(); } }
            case 't' -> { for (int i = 0; i < 100; i++) start("long".repeat(5000), Subject::forever).until(Thread.State.TIMED_WAITING); }
            default -> {}
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < markers.length; i++) {
            Marker m = markers[i] = new Marker();
            m.index = i;
            m.half = i / 2.0;
            m.previous = i == 0 ? null : markers[i - 1];
        }
        Arrays.setAll(longs, i -> -i);
        URL[] path = {Subject.class.getProtectionDomain().getCodeSource().getLocation()};
        kept.add(new URLClassLoader(path, null).loadClass("Subject$Guest").getConstructor().newInstance());
        raceToLoad();
        threads();
        System.out.println("ready");
        for (int order; (order = System.in.read()) >= 0; System.out.println("done")) obey(order);
    }
}
