import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Copies of a class are compiled, sampled, redefined, traced and given a breakpoint. All are unloaded. */
public class Unloaded {
    static final int COPIES = 12;
    static final AtomicInteger HITS = new AtomicInteger();
    static final List<WeakReference<Class<?>>> USED = new ArrayList<>();

    public static class Plugin implements IntUnaryOperator {
        static int rare(int seed) {
            return seed + Tool.FIRST;
        }

        @Override
        public int applyAsInt(int seed) {
            for (int i = 0; i < 300; i++) {
                seed = seed * 31 ^ i;
            }
            return rare(seed);
        }
    }

    static int useACopy(int number) throws Exception {
        Class<?> copy = Tool.copyOf("Unloaded$Plugin");
        USED.add(new WeakReference<>(copy));
        IntUnaryOperator plugin = (IntUnaryOperator) copy.getConstructor().newInstance();
        int seed = number;
        for (int i = 0; i < 20_000; i++) {
            seed = plugin.applyAsInt(seed);
        }
        if (number % 2 == 1) {
            Tool.redefine(copy, 2_000_000);
        }
        if (number >= COPIES / 2) {
            Tool.check(Tool.setBreakpoint(Tool.method(copy, "rare"), 0, true));
        }
        return plugin.applyAsInt(seed);
    }

    static boolean isSampled(Recording recording) throws Exception {
        recording.dump(Path.of("samples.jfr"));
        return RecordingFile.readAllEvents(Path.of("samples.jfr")).stream()
                .flatMap(sample -> sample.getStackTrace().getFrames().stream())
                .map(frame -> frame.getMethod()) // HotSpot 21 loses some of unloaded classes
                .anyMatch(method -> method != null && method.getName().equals("applyAsInt")
                        && method.getType().getName().endsWith("Plugin"));
    }

    public static void main(String[] args) throws Exception {
        Tool.atBreakpoint = bci -> HITS.incrementAndGet();
        Recording recording = new Recording();
        recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
        recording.start();
        for (int number = 0; number < COPIES; number++) {
            if (number == COPIES / 2) { // so late, since these put an end to saved code
                Tool.check(Tool.attach());
                Tool.keepTracing("Unloaded$Plugin::applyAsInt");
            }
            Tool.show("result", useACopy(number) + " " + HITS);
            System.gc();
        }
        for (int number = 0; Tool.awaitsTrace || !isSampled(recording); number++) {
            useACopy(number);
            System.gc();
        }
        for (int tries = 0; tries < 20 && !USED.isEmpty(); tries++) { // the compiler may be at one
            System.gc();
            USED.removeIf(copy -> copy.get() == null);
            Thread.sleep(10);
        }
        System.out.println("left " + USED.size()); // HotSpot keeps those with a breakpoint
    }
}
