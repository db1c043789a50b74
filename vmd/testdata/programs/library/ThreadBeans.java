import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Thread states, locks, deadlocks, contention, processor time and allocation, as ThreadMXBean tells them. */
public class ThreadBeans extends Steps {
    static final com.sun.management.ThreadMXBean BEAN = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static class First {}
    static class Second {}
    static volatile Object kept;

    static Thread daemon(String name, Step body) {
        Thread thread = new Thread(name) {
            @Override public void run() { try { body.run(); } catch (Exception e) { throw new AssertionError(e); } }
        };
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Thread reach(Thread thread, Thread.State state) throws Exception {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static ThreadInfo info(Thread thread) { return BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0]; }

    static String describe(Thread thread) {
        ThreadInfo i = info(thread);
        return List.of(i.getThreadName(), i.getThreadState(), i.isDaemon(), i.isSuspended(), i.isInNative(), i.getStackTrace()[0].getMethodName(),
            "on " + (i.getLockInfo() == null ? null : i.getLockInfo().getClassName()), "of " + i.getLockOwnerName(),
            Arrays.stream(i.getLockedMonitors()).map(m -> m.getClassName() + "@" + m.getLockedStackDepth() + " " + m.getLockedStackFrame()).toList(),
            Arrays.stream(i.getLockedSynchronizers()).map(LockInfo::getClassName).toList()).toString();
    }

    static List<String> names(long[] ids) {
        return ids == null ? null : Arrays.stream(BEAN.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    static Object lockBoth(Object outer, Object inner, CyclicBarrier both) throws Exception {
        synchronized (outer) {
            both.await();
            synchronized (inner) { return null; }
        }
    }

    static void states() throws Exception {
        Object first = new First(), second = new Second();
        Thread waiter = daemon("waiter", () -> { synchronized (first) { synchronized (second) { second.wait(); return null; } } });
        reach(waiter, Thread.State.WAITING);
        show("waiting", () -> describe(waiter));
        synchronized (second) {
            second.notify();
            show("notified", () -> describe(waiter) + " " + info(waiter).getBlockedCount() + " " + info(waiter).getWaitedCount());
        }
        waiter.join();
        show("ended", () -> Arrays.asList(info(waiter), BEAN.getThreadCpuTime(waiter.getId()), BEAN.getThreadAllocatedBytes(waiter.getId())));
        Thread sleeper = reach(daemon("sleeper", () -> { Thread.sleep(1_000_000); return null; }), Thread.State.TIMED_WAITING);
        show("sleeping", () -> describe(sleeper));
        show("depths", () -> List.of(BEAN.getThreadInfo(sleeper.getId()).getStackTrace().length, BEAN.getThreadInfo(sleeper.getId(), 2).getStackTrace().length));
        show("bad id", () -> BEAN.getThreadInfo(-1));
        show("all", () -> Arrays.stream(BEAN.dumpAllThreads(true, true)).map(ThreadInfo::getThreadName).toList().containsAll(List.of("main", "sleeper")));
        show("ids", () -> BEAN.getAllThreadIds().length == BEAN.getThreadCount() && BEAN.getDaemonThreadCount() == BEAN.getThreadCount() - 1);
    }

    static void contention() throws Exception {
        show("untimed", () -> info(Thread.currentThread()).getBlockedTime());
        BEAN.setThreadContentionMonitoringEnabled(true);
        Object lock = new First();
        Thread blocked;
        synchronized (lock) {
            blocked = reach(daemon("blocked", () -> { synchronized (lock) { Thread.sleep(1_000_000); return null; } }), Thread.State.BLOCKED);
            Thread.sleep(120);
            show("blocked", () -> describe(blocked) + " " + (info(blocked).getBlockedTime() >= 100) + " " + info(blocked).getWaitedTime());
        }
        ThreadInfo before = info(reach(blocked, Thread.State.TIMED_WAITING));
        Thread.sleep(120);
        ThreadInfo after = info(blocked);
        show("then waited", () -> List.of(after.getBlockedCount(), after.getBlockedTime() == before.getBlockedTime(), after.getWaitedCount(), after.getWaitedTime() >= 100));
    }

    static void deadlocks() throws Exception {
        show("no deadlock", () -> names(BEAN.findDeadlockedThreads()));
        Object first = new First(), second = new Second();
        CyclicBarrier both = new CyclicBarrier(2);
        Thread left = daemon("left", () -> lockBoth(first, second, both)), right = daemon("right", () -> lockBoth(second, first, both));
        while (BEAN.findMonitorDeadlockedThreads() == null) Thread.sleep(1);
        reach(left, Thread.State.BLOCKED);
        reach(right, Thread.State.BLOCKED);
        ReentrantLock one = new ReentrantLock(), other = new ReentrantLock();
        Thread up = daemon("up", () -> { one.lock(); both.await(); other.lock(); return null; });
        daemon("down", () -> { other.lock(); both.await(); one.lock(); return null; });
        while (BEAN.findDeadlockedThreads().length < 4) Thread.sleep(1);
        show("monitors", () -> names(BEAN.findMonitorDeadlockedThreads()) + " " + describe(left));
        show("all locks", () -> names(BEAN.findDeadlockedThreads()) + " " + describe(up));
    }

    /** By name, as early updates of 17 lack it. */
    static long totalAllocated() throws Exception {
        return (long) ManagementFactory.getPlatformMBeanServer().getAttribute(BEAN.getObjectName(), "TotalThreadAllocatedBytes");
    }

    static void costs() throws Exception {
        long self = Thread.currentThread().getId(), cpu = BEAN.getCurrentThreadCpuTime(), start = System.nanoTime();
        while (BEAN.getCurrentThreadCpuTime() - cpu < 60_000_000) kept = Long.toString(System.nanoTime());
        show("processor time", () -> List.of(System.nanoTime() - start >= 55_000_000, BEAN.getCurrentThreadUserTime() > 0, BEAN.getCurrentThreadUserTime() <= BEAN.getCurrentThreadCpuTime()));
        long total = totalAllocated(), own = BEAN.getCurrentThreadAllocatedBytes();
        kept = new byte[3 << 20];
        long grown = BEAN.getCurrentThreadAllocatedBytes() - own;
        daemon("allocator", () -> kept = new byte[5 << 20]).join();
        show("allocated", () -> List.of(grown >> 20, totalAllocated() - total >= 8 << 20));
        long[] ids = {self, 1L << 40};
        show("arrays", () -> List.of(BEAN.getThreadCpuTime(ids)[0] > cpu, BEAN.getThreadUserTime(ids)[1], BEAN.getThreadAllocatedBytes(ids)[0] > own));
        BEAN.setThreadCpuTimeEnabled(false);
        show("switched off", BEAN::getCurrentThreadCpuTime);
        BEAN.resetPeakThreadCount();
        show("peak", () -> BEAN.getPeakThreadCount() == BEAN.getThreadCount() && BEAN.getTotalStartedThreadCount() > BEAN.getThreadCount());
    }

    public static void main(String[] args) throws Exception {
        states();
        contention();
        deadlocks();
        costs();
    }
}
