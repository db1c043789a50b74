import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;

/** Has the library of callbacks.c, its argument, print what it can do in its callbacks. */
public class Recalled {
    static volatile Thread service;
    static volatile int sink;

    static native void start();
    static native boolean awaitNotification();
    static native int waiters();
    static native void notifyAfter(Runnable task);
    static native boolean keepsStorage();

    static void onCompiled() { service = Thread.currentThread(); }

    static Thread startWaiter(CountDownLatch notified) {
        int before = waiters();
        Thread waiter = new Thread(() -> {
            if (awaitNotification()) notified.countDown();
        });
        waiter.setDaemon(true);
        waiter.start();
        while (waiters() == before) Thread.yield();
        return waiter;
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        start();
        while (service == null) sink = String.valueOf(sink).hashCode();
        System.out.println(service.getName() + " is listed: " + Thread.getAllStackTraces().containsKey(service));
        System.out.println(ManagementFactory.getThreadMXBean().dumpAllThreads(true, true).length > 0);

        CountDownLatch notified = new CountDownLatch(1);
        Thread first = startWaiter(notified);
        startWaiter(notified);
        notifyAfter(first::interrupt);
        notified.await();
        System.out.println("an interrupted waiter swallows no notification");

        if (Runtime.version().feature() >= 21) {
            Runnable task = () -> System.out.println("storage: " + keepsStorage());
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
        }
    }
}
