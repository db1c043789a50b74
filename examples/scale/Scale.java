import java.io.*;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.jar.*;

/** One job at a given size: Scale JOB SIZE. run.sh times them. */
public class Scale {
    static final int CLASSES_PER_JAR = 5;

    /** The pattern of all generated classes, which differ in their names' digits. */
    public static class C000000 implements Function<String, String> {
        static int calls;
        @Override public String apply(String text) { return calls++ < 0 ? null : text.trim(); }
    }

    static String name(int number) { return "Scale$C" + String.valueOf(1_000_001 + number).substring(1); }

    static String pattern;

    static byte[] bytes(int number) throws IOException {
        if (pattern == null) pattern = new String(Scale.class.getResourceAsStream(name(-1) + ".class").readAllBytes(), StandardCharsets.ISO_8859_1);
        return pattern.replace(name(-1), name(number)).getBytes(StandardCharsets.ISO_8859_1);
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    @SuppressWarnings("unchecked")
    static Object use(Class<?> c) throws Exception {
        var function = (Function<String, String>) c.getConstructor().newInstance();
        function.apply("text");
        return function;
    }

    /** Starts threads that wait, collects, takes their stacks, and ends them. */
    static void threads(int count) throws Exception {
        CountDownLatch started = new CountDownLatch(count), finish = new CountDownLatch(1);
        var threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread(() -> {
                started.countDown();
                try { finish.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
            });
            threads[i].start();
        }
        started.await();
        System.gc();
        if (ManagementFactory.getThreadMXBean().dumpAllThreads(false, false).length < count) throw new AssertionError();
        finish.countDown();
        for (Thread thread : threads) thread.join();
    }

    /** Defines and uses classes, in one loader or in one each, and collects while they live and after. */
    static void classes(int count, boolean apart) throws Exception {
        var kept = new ArrayList<Object>();
        var loader = new Loader();
        for (int i = 0; i < count; i++) kept.add(use((apart ? new Loader() : loader).define(bytes(i))));
        System.gc();
        kept.clear();
        loader = null;
        System.gc();
    }

    /** Fills the heap with small maps, replaces a quarter of them, and collects. */
    static void heap(int megabytes) {
        final int entries = 100, mapsPerMegabyte = 43;
        var maps = new Object[megabytes * mapsPerMegabyte];
        var random = new Random(1);
        for (int i = 0; i < maps.length + maps.length / 4; i++) {
            var map = new HashMap<Integer, byte[]>();
            for (int key = 0; key < entries; key++) map.put(key, new byte[184]);
            maps[i < maps.length ? i : random.nextInt(maps.length)] = map;
        }
        System.gc();
        java.lang.ref.Reference.reachabilityFence(maps);
    }

    static void writeJars(int count) throws IOException {
        Path folder = Files.createDirectories(Path.of("jars" + count));
        for (int i = 0; i < count; i++) {
            try (var jar = new JarOutputStream(Files.newOutputStream(folder.resolve(i + ".jar")), new Manifest())) {
                for (int number = i * CLASSES_PER_JAR; number < (i + 1) * CLASSES_PER_JAR; number++) {
                    jar.putNextEntry(new JarEntry(name(number) + ".class"));
                    jar.write(bytes(number));
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "threads" -> threads(size);
            case "classes" -> classes(size, false);
            case "loaders" -> classes(size, true);
            case "heap" -> heap(size);
            case "write" -> writeJars(size);
            case "jars" -> { // the same number of classes at any size, spread over all the jars
                for (int i = 0; i < 1500; i++) use(Class.forName(name(i * size * CLASSES_PER_JAR / 1500)));
            }
            default -> Thread.sleep(size * 1000L);
        }
    }
}
