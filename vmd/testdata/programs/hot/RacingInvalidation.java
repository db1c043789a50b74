import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Threads run, wait for locks and throw in code that a new subclass proves wrong, in one class loader after another. */
public class RacingInvalidation {
    public static class Base implements IntSupplier, Runnable {
        static volatile Base current = new Base();
        static volatile boolean isOver;
        static final Object LOCK = new Object();
        static int calls;
        final int kind;

        public Base() { this(1); }
        Base(int kind) { this.kind = kind; }
        public int getAsInt() { return 1; }

        static int step(int i) {
            int[] local = {i, 0};
            synchronized (local) {
                synchronized (LOCK) {
                    Base seen = current;
                    local[1] = seen.getAsInt() - seen.kind;
                    if (++calls % 64 == 0) throw new IllegalStateException();
                }
            }
            return local[0] + local[1] - i;
        }

        public void run() {
            for (int i = 0, late = 0; late < 500; i++) {
                try {
                    if (step(i) != 0) System.out.println("the wrong method ran");
                } catch (IllegalStateException e) {
                    if (Thread.holdsLock(LOCK)) System.out.println("a lock was left held");
                }
                if (isOver) late++;
            }
        }

        public static void await() throws InterruptedException {
            while (true) {
                synchronized (LOCK) {
                    if (calls > 30_000) return;
                }
                Thread.sleep(1);
            }
        }
    }

    public static class Late extends Base {
        public Late() {
            super(2);
            current = this;
            isOver = true;
        }

        public int getAsInt() { return 2; }
    }

    public static void main(String[] args) throws Exception {
        java.net.URL[] path = {RacingInvalidation.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int round = 0; round < 12; round++) {
            ClassLoader loader = new java.net.URLClassLoader(path, null);
            Constructor<?> base = loader.loadClass("RacingInvalidation$Base").getConstructor();
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 3; i++) threads.add(new Thread((Runnable) base.newInstance()));
            threads.forEach(Thread::start);
            base.getDeclaringClass().getMethod("await").invoke(null);
            if (round % 3 == 0) System.gc();
            loader.loadClass("RacingInvalidation$Late").getConstructor().newInstance();
            for (Thread thread : threads) thread.join();
        }
        System.out.println("done");
    }
}
