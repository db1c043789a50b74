import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** Heats many copies of a class, inlined into a method that stays, and drops them. */
public class Unloading {
    public static class Plugin implements IntUnaryOperator {
        static final int[] TABLE = new int[16];

        public int applyAsInt(int x) {
            for (int i = 0; i < 16; i++) x = x * 31 + TABLE[i]++ + (x >>> 7) / (i + 1);
            return x;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static int drive(IntUnaryOperator plugin) {
        int x = 0;
        for (int i = 0; i < 1000; i++) x = plugin.applyAsInt(x);
        return x;
    }

    static WeakReference<?> heat(byte[] bytes) throws Exception {
        Class<?> plugin = new Loader().define(bytes);
        drive((IntUnaryOperator) plugin.getConstructor().newInstance());
        return new WeakReference<>(plugin);
    }

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean cache = ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals("CodeCache")).findAny().get();
        byte[] bytes = Unloading.class.getResourceAsStream("Unloading$Plugin.class").readAllBytes();
        int unloaded = 0, freed = 0;
        for (int round = 0; round < 25; round++) {
            WeakReference<?> plugin = heat(bytes);
            long used = cache.getUsage().getUsed();
            System.gc();
            if (plugin.get() == null) unloaded++;
            if (cache.getUsage().getUsed() < used) freed++;
        }
        System.out.println("unloaded " + unloaded + " freed " + freed + " of " + cache.getUsage().getMax() + " in " + cache.getMemoryManagerNames()[0]
            + " timed " + (ManagementFactory.getCompilationMXBean().getTotalCompilationTime() > 0));
    }
}
