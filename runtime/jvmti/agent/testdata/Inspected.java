import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.Semaphore;

/** Has inspector.c walk a small graph of objects, and tell of monitors, allocation and compiled code. */
public class Inspected {
    static final int WAIT = 73, CONTENDED_ENTERED = 76, VM_OBJECT_ALLOC = 84, SAMPLED_OBJECT_ALLOC = 86;

    static native void tag(Object object, long tag);

    static native void hold(Object object);

    static native void walk(Object first, Class<?> base, Class<?> leaf);

    static native void collect();

    static native void listen(int event, boolean enabled);

    static native void sampleEvery(int bytes);

    static native void enterFromC(Object monitor);

    static native int loads();

    static native void generate();

    static native int unloads();

    static class Base implements Cloneable {
        static Object shared;
        static long count = 5;
        Object next;
        int number = -7;

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Leaf extends Base {
        double weight = 1.5;
        Object other;
        byte small = -3;
        float share = 0.25f;
    }

    static final Semaphore blocked = new Semaphore(0);
    static Object kept;
    static int samples;

    static void told(String what, Object object, long number) {
        if (what.equals("sampled")) {
            if (samples++ % 500 == 0) {
                System.gc();
            }
            return;
        }
        System.gc();
        String state = what.startsWith("enter") ? ", held " + Thread.holdsLock(object) : "";
        System.out.println(what + " " + object.getClass().getName() + " " + number + state);
        if (what.equals("enter")) {
            blocked.release();
        }
    }

    public static void main(String[] args) throws Exception {
        heap();
        monitors();
        allocation();
        while (loads() == 0) {
            hot(1000);
        }
        generate();
        unloading();
    }

    static <T> T tagged(T object, long tag) {
        tag(object, tag);
        return object;
    }

    static void heap() {
        Leaf first = tagged(new Leaf(), 1);
        first.other = first;
        first.next = tagged(new Object[] {null, tagged(new int[] {1, 2, 3}, 3), tagged(new String("caf\u00e9"), 4)}, 2);
        Base.shared = tagged(new Base(), 5);
        hold(tagged(new String("\u20ac5\u20ac"), 6));
        kept = new Object[] {new Leaf(), tagged(new WeakReference<>(Base.shared), 7)};
        tag(new Leaf(), 8);
        tag(Base.class, 20);
        tag(Leaf.class, 21);
        tag(Cloneable.class, 22);
        tag(Inspected.class.getClassLoader(), 30);
        tag(Thread.currentThread(), 31);
        collect();
        walk(first, Base.class, Leaf.class);
        Reference.reachabilityFence(first);
        tag(Thread.currentThread(), 0);
    }

    static void monitors() throws Exception {
        for (int event = WAIT; event <= CONTENDED_ENTERED; event++) {
            listen(event, true);
        }
        Object lock = tagged(new Object(), 40);
        Runnable entering = () -> {
            synchronized (lock) {
                System.out.println("inside");
            }
            await(lock);
        };
        contend(lock, new Thread(entering));
        contend(lock, new Thread(() -> enterFromC(lock)));
        if (Runtime.version().feature() >= 21) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            Method unstarted = Class.forName("java.lang.Thread$Builder").getMethod("unstarted", Runnable.class);
            contend(lock, (Thread) unstarted.invoke(builder, entering));
        }
        for (int i = 0; i < 100_000; i++) {
            count(lock);
        }
        contend(lock, new Thread(() -> count(lock)));
        System.out.println("counted " + Base.count);
    }

    static void count(Object lock) {
        synchronized (lock) {
            Base.count++;
        }
    }

    static void await(Object lock) {
        synchronized (lock) {
            try {
                lock.wait(3);
                Thread.currentThread().interrupt();
                lock.wait();
            } catch (InterruptedException e) {
                System.out.println("interrupted");
            }
        }
    }

    static void contend(Object lock, Thread other) throws InterruptedException {
        synchronized (lock) {
            other.start();
            blocked.acquire();
            Thread.sleep(10); // so that it is likely to queue
        }
        other.join();
    }

    static void allocation() throws Exception {
        tag(Leaf[].class, 23);
        listen(VM_OBJECT_ALLOC, true);
        kept = new Leaf().copy();
        kept = Array.newInstance(Leaf.class, 5);
        kept = new Leaf[7];
        listen(VM_OBJECT_ALLOC, false);

        sampleEvery(-1);
        sampleEvery(32 << 10);
        listen(SAMPLED_OBJECT_ALLOC, true);
        Leaf last = new Leaf();
        for (int i = 0; i < 1_000_000; i++) { // 40 MB
            Leaf leaf = new Leaf();
            leaf.other = last;
            last.other = null;
            kept = last = leaf;
        }
        System.out.println("about 1,200 samples: " + (samples > 800 && samples < 1600));
        sampleEvery(0);
        for (int i = 0; i < 100_000; i++) { // until the thread has a new buffer
            kept = new long[64];
        }
        samples = 1;
        for (int i = 0; i < 100; i++) {
            kept = new Leaf();
        }
        System.out.println("all sampled: " + (samples - 1));
        listen(SAMPLED_OBJECT_ALLOC, false);
    }

    public static class Transient implements Runnable {
        static int runs;

        public void run() {
            for (int i = 0; i < 1000; i++) {
                brief();
            }
        }

        static void brief() {
            runs++;
        }
    }

    static void unloading() throws Exception {
        heatUpACopy();
        while (unloads() <= 0) {
            System.gc();
            Thread.sleep(1);
        }
        System.out.println("unloaded");
    }

    static void heatUpACopy() throws Exception {
        URL[] path = {Inspected.class.getProtectionDomain().getCodeSource().getLocation()};
        Class<?> copy = new URLClassLoader(path, null).loadClass("Inspected$Transient");
        Runnable task = (Runnable) copy.getConstructor().newInstance();
        while (unloads() < 0) {
            task.run();
        }
    }

    static void hot(int count) {
        for (int i = 0; i < count; i++) {
            keep(i);
        }
    }

    static void keep(int value) {
        kept = new int[] {value};
    }
}
