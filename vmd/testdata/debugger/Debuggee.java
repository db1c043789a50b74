import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;

/** The program that Debugger and the jdb script look at. Its arguments name the scenes to play. */
public class Debuggee {
    static final int ROUNDS = 30_000;
    static volatile boolean armed;

    static class Point {
        static long made;
        int x;
        double y;
        String label;

        Point(int x, double y) {
            this.x = x;
            this.y = y;
        }

        int x() {
            return x;
        }

        void nothing() {
        }

        synchronized int locked(int n) {
            x += n;
            return x;
        }
    }

    static class Late {
        static int read(Point point) {
            return point.x;
        }
    }

    /** The debugger has a breakpoint here, at which it prepares for what follows. */
    static void cue() {
    }

    static void hold() {
        if (armed) {
            cue();
        }
    }

    static long mixed(int n, long[] longs, Point point) {
        int a = n + 1, b = a * 2;
        long wide = longs[0]++ + (longs[1] = b);
        for (int i = 0; i < 2; i++) {
            switch (i + n) {
                case 3 -> a += point.x();
                case 4 -> point.nothing();
                default -> b--;
            }
        }
        try {
            synchronized (point) {
                b = a + point.locked(1) / (n - 3);
            }
        } catch (ArithmeticException e) {
            b = new Point(a, 2).x;
        }
        return wide > b ? wide : a + b;
    }

    static void steps() {
        for (int i = 0; i < ROUNDS; i++) {
            mixed(i % 7, new long[2], new Point(i, 0));
        }
        long[] longs = {5, 6};
        Point point = new Point(1, 2);
        cue();
        long first = mixed(3, longs, point);
        IntUnaryOperator twice = n -> n * 2;
        cue();
        int second = twice.applyAsInt((int) first);
        System.out.println(first + " " + second);
    }

    static double inner(int n, String text) {
        Point removed = new Point(n, 0.5);
        int[] pair = {n, n + 1};
        long unused = n * 3L;
        synchronized (removed) {
            hold();
        }
        return removed.x + removed.y + pair[1] + text.length();
    }

    static double outer(int n) {
        float scale = 2;
        int kept = n + 1;
        double sum = kept + inner(n, "abc");
        return sum * scale + kept;
    }

    static void compiledFrames() {
        double last = 0;
        for (int i = 0; i <= ROUNDS; i++) {
            armed = i == 0 || i == ROUNDS;
            last = outer(i);
        }
        armed = false;
        System.out.println(last);
    }

    static int rounds;

    static void spin(Point point) {
        while (!armed) {
            rounds += point.x();
        }
    }

    static void running() throws Exception {
        Thread spinner = new Thread(() -> spin(new Point(1, 0)), "spinner");
        spinner.start();
        Thread.sleep(100);
        cue();
        spinner.join();
        armed = false;
    }

    static void touch(Point point, int n) {
        point.x = n;
        Point.made += point.x();
        point.label = n < 0 ? "negative" : null;
    }

    static void watches() {
        Point point = new Point(0, 0);
        for (int i = 0; i < ROUNDS; i++) {
            touch(point, i);
        }
        cue();
        touch(point, -4);
        Late.read(point);
        cue();
    }

    static int parse(int n) {
        try {
            if (n % 2 == 0) {
                throw new IllegalStateException();
            }
            return 10 / (n % 3);
        } catch (RuntimeException e) {
            return -1;
        }
    }

    static class Broken {
        static int value = 1 / (ROUNDS - rounds * 0 - ROUNDS);
    }

    static void exceptions() throws Exception {
        for (int i = 0; i < 3000; i++) {
            parse(i);
        }
        cue();
        parse(2);
        parse(3);
        try {
            System.out.println(Broken.value);
        } catch (ExceptionInInitializerError e) {
            Thread thread = new Thread(() -> new int[0].clone()[1]++);
            thread.setUncaughtExceptionHandler((t, failure) -> System.out.println(failure));
            thread.start();
            thread.join();
        }
        cue();
    }

    static char letter(byte b, short s, float f) {
        return (char) (b + s + f);
    }

    static void fail() {
        throw new IllegalStateException();
    }

    static void methods() {
        Point point = new Point(3, 4);
        cue();
        point.nothing();
        point.locked(point.x());
        letter((byte) 1, (short) 60, 4);
        point.getClass();
        new Point(1, 2).hashCode();
        try {
            fail();
        } catch (IllegalStateException e) {
            cue();
        }
    }

    static synchronized String greet(String name, long times) {
        times++;
        try {
            hold();
        } finally {
            name += "!";
        }
        return name + times;
    }

    static String twoGreetings(int n) {
        return n + greet("a", n) + greet("b", n);
    }

    static void exits() {
        for (int i = 0; i <= ROUNDS; i++) {
            armed = i == ROUNDS;
            String text = twoGreetings(i);
            if (armed) {
                System.out.println(text + " " + Thread.holdsLock(Debuggee.class));
            }
        }
        armed = false;
    }

    interface Work {
        void run() throws Exception;
    }

    static Thread start(Thread thread, Thread.State until) throws Exception {
        thread.start();
        while (thread.getState() != until) {
            Thread.sleep(1);
        }
        return thread;
    }

    static Runnable reporting(Work work) {
        return () -> {
            try {
                work.run();
            } catch (Exception e) {
                System.out.println(Thread.currentThread().getName() + " ended by " + e.getClass());
            }
        };
    }

    static final Point LOCK = new Point(0, 0);

    static void monitors() throws Exception {
        ThreadGroup group = new ThreadGroup("crew");
        Thread waiter = start(new Thread(group, reporting(() -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        }), "waiter"), Thread.State.WAITING);
        Thread sleeper = start(new Thread(group, reporting(() -> Thread.sleep(600_000)), "sléeper"), Thread.State.TIMED_WAITING);
        Thread blocked;
        synchronized (LOCK) {
            synchronized (LOCK) {
                blocked = start(new Thread(group, () -> LOCK.locked(1), "blocked"), Thread.State.BLOCKED);
                cue();
                sleeper.join();
            }
        }
        blocked.join();
        waiter.interrupt();
        waiter.join();
    }

    static Thread virtual(String name, Runnable task) throws Exception {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        Thread thread = (Thread) Class.forName("java.lang.Thread$Builder").getMethod("unstarted", Runnable.class).invoke(builder, task);
        thread.setName(name);
        return thread;
    }

    static int nap(int n) throws Exception {
        int before = n + 1;
        Thread.sleep(5);
        Thread.yield();
        int after = before * 2;
        return after;
    }

    static void park(int depth) {
        if (depth > 0) {
            park(depth - 1);
        } else {
            LockSupport.park();
        }
    }

    static void virtualThreads() throws Exception {
        cue();
        Thread parked = start(virtual("parked", () -> park(100)), Thread.State.WAITING);
        Thread napper = virtual("napper", reporting(() -> System.out.println(nap(1))));
        napper.start();
        napper.join();
        LockSupport.unpark(parked);
        parked.join();
    }

    static class Fee1 {
        static int on(int cents) {
            hold();
            return cents / 10;
        }
    }

    static class Fee2 {
        static int on(int cents) {
            int half = cents / 2;
            return half;
        }
    }

    static void hotSwap() {
        for (int i = 0; i <= ROUNDS; i++) {
            armed = i == ROUNDS;
            int fee = Fee1.on(i);
            if (armed) {
                System.out.println(fee);
            }
        }
        armed = false;
    }

    static class Node {
        Node next;

        Node(Node next) {
            this.next = next;
        }
    }

    static Node head;

    static int links() {
        Node removed = new Node(head);
        hold();
        return removed.next == null ? 0 : 1;
    }

    static void instances() {
        head = new Node(new Node(null));
        Node[] array = {head};
        int count = 0;
        for (int i = 0; i <= ROUNDS; i++) {
            armed = i == ROUNDS;
            count += links();
        }
        armed = false;
        System.out.println(count + " " + array.length);
    }

    static void contention() throws Exception {
        cue();
        Thread rival = new Thread(reporting(() -> {
            synchronized (LOCK) {
                LOCK.wait(1);
                LOCK.wait();
            }
        }), "rival");
        synchronized (LOCK) {
            start(rival, Thread.State.BLOCKED);
            cue();
        }
        while (rival.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        cue();
        rival.join();
        cue();
    }

    static void unloading() throws Exception {
        cue();
        java.net.URL[] path = {Debuggee.class.getProtectionDomain().getCodeSource().getLocation()};
        Class.forName("Debuggee$Fee2", true, new java.net.URLClassLoader(path, null));
        while (!armed) {
            System.gc();
            Thread.sleep(10);
        }
        armed = false;
    }

    static void vanishing() {
        cue();
        long sum = 0;
        for (int i = 0; i < 100 * ROUNDS; i++) {
            sum += new Point(i, 0).x();
        }
        System.out.println(sum);
    }

    public static void main(String[] scenes) throws Exception {
        for (String scene : scenes) {
            switch (scene) {
                case "steps" -> steps();
                case "compiledFrames" -> compiledFrames();
                case "running" -> running();
                case "watches" -> watches();
                case "exceptions" -> exceptions();
                case "methods" -> methods();
                case "exits" -> exits();
                case "monitors" -> monitors();
                case "virtualThreads" -> virtualThreads();
                case "hotSwap" -> hotSwap();
                case "instances" -> instances();
                case "contention" -> contention();
                case "unloading" -> unloading();
                default -> vanishing();
            }
        }
    }
}
