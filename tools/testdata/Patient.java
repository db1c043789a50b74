import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Runs with the fault that its first argument names, for as many seconds as the second, or until its input ends. */
public class Patient {
    static volatile Object sink;
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (int i = 0; i < 4; i++) pool.submit(() -> 1).get();
        plant(args[0]);
        Thread.sleep(100);
        System.out.println("ready");
        if (args.length > 1) Thread.sleep(1000 * Long.parseLong(args[1]));
        else while (System.in.read() >= 0) {}
        System.exit(0);
    }

    static void plant(String fault) throws Exception {
        Object accounts = new Accounts(), ledger = new Ledger();
        Lock lock = new ReentrantLock();
        CyclicBarrier both = new CyclicBarrier(2);
        switch (fault) {
            case "spin": start("poller", () -> awaitReady()); break;
            case "convoy":
                for (int i = 0; i < 6; i++) start("worker-" + i, () -> { synchronized (ledger) { writeToDisk(); } });
                break;
            case "lock-convoy":
                for (int i = 0; i < 6; i++) start("worker-" + i, () -> { lock.lock(); try { writeToDisk(); } finally { lock.unlock(); } });
                break;
            case "deadlock":
                start("debit", () -> transfer(accounts, ledger, both));
                start("credit", () -> transfer(ledger, accounts, both));
                Thread.sleep(200);
                for (int i = 0; i < 4; i++) start("audit-" + i, () -> { synchronized (ledger) { sink = ledger; } });
                break;
            case "upgrade": start("<b>" + System.getProperty("password"), () -> reload()); break;
            case "idle": break;
            case "healthy": start("server", () -> serve(20, 0)); break;
            case "promotion": start("server", () -> serve(3000, 0)); break;
            case "leak": start("server", () -> serve(20, 80)); break;
            case "small":
                for (int i = 0; i < 54_000; i++) kept.add(new byte[1000]);
                start("server", () -> serve(3000, 0));
                break;
            case "explicit": start("cleaner", () -> { System.gc(); Thread.sleep(150); }); break;
            case "metaspace":
                byte[] code = Files.readAllBytes(Paths.get(Patient.class.getResource("Patient.class").toURI()));
                start("deployer", () -> {
                    for (int i = 0; i < 8; i++) kept.add(new ClassLoader() {{ defineClass(null, code, 0, code.length); }});
                    serve(20, 0);
                });
                break;
            default: throw new IllegalArgumentException(fault);
        }
    }

    static class Accounts {}
    static class Ledger {}
    interface Step { void run() throws Exception; }

    static void start(String name, Step step) {
        new Thread(() -> {
            try { while (true) step.run(); } catch (Exception e) { throw new IllegalStateException(e); }
        }, name).start();
    }

    static final ReadWriteLock CONFIG = new ReentrantReadWriteLock();

    static void reload() { CONFIG.readLock().lock(); CONFIG.writeLock().lock(); }

    static void awaitReady() { while (!ready) {} }

    static void writeToDisk() throws Exception { Thread.sleep(50); }

    static void transfer(Object from, Object to, CyclicBarrier both) throws Exception {
        synchronized (from) { both.await(); synchronized (to) { sink = to; } }
    }

    static final List<Object> kept = new ArrayList<>();
    static final ArrayDeque<byte[]> sessions = new ArrayDeque<>();

    /** Allocates a megabyte, of which the last kilobytes stay open for a while, and some stay for ever. */
    static void serve(int open, int leaked) throws Exception {
        for (int i = 0; i < 1000; i++) {
            sessions.add(new byte[1000]);
            if (sessions.size() > open) sink = sessions.remove();
            if (i < leaked) kept.add(new byte[1000]);
        }
        Thread.sleep(5);
    }
}
