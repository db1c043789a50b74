import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** A virtual thread is dumped and another sampled in a callback from C, on top of a stack that was frozen. */
public class Callbacks {
    static final int DEPTH = 200;
    static volatile boolean isOver;
    static volatile long sum;

    static void spin() {
        while (!isOver) {
            sum += Arrays.hashCode(new long[64]);
        }
    }

    static void descend(int depth, Semaphore gate) throws Exception {
        if (depth > 0) {
            descend(depth - 1, gate);
            return;
        }
        gate.acquire();
        Thread.sleep(1);
        Tool.callBack(() -> Tool.callBack(Callbacks::spin));
    }

    static void outermost(Semaphore gate) throws Exception {
        byte[] held = "ONLY-IN-A-FRAME".toLowerCase().getBytes();
        held[0] = '!';
        descend(DEPTH, gate);
        sum += held[0];
    }

    static String outline(Stream<String> methods) {
        List<String> own = List.of("spin", "callBack", "descend", "outermost");
        List<String> names = methods.filter(own::contains).toList();
        return names.stream().distinct().toList() + " in " + names.size();
    }

    static List<String> samplesInSpin(Recording recording) throws Exception {
        recording.dump(Path.of("samples.jfr"));
        List<String> outlines = new ArrayList<>();
        for (RecordedEvent event : RecordingFile.readAllEvents(Path.of("samples.jfr"))) {
            String outline = outline(event.getStackTrace().getFrames().stream().map(f -> f.getMethod().getName()));
            if (outline.contains("spin")) {
                outlines.add(outline);
            }
        }
        return outlines;
    }

    public static void main(String[] args) throws Exception {
        Semaphore gate = new Semaphore(0);
        Thread sampled = Tool.start(true, () -> outermost(gate));
        Thread thread = Tool.start(true, () -> outermost(new Semaphore(1)));
        Tool.await(() -> sum != 0 && gate.hasQueuedThreads());
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("heap.hprof", true);
        String dump = Files.readString(Path.of("heap.hprof"), StandardCharsets.ISO_8859_1);
        Tool.show("dumped", dump.contains("!" + "NLY-IN-A-FRAME".toLowerCase()));
        Tool.show("trace", outline(Stream.of(thread.getStackTrace()).map(StackTraceElement::getMethodName)));
        isOver = true;
        thread.join();

        Recording recording = new Recording();
        recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
        recording.start();
        isOver = false;
        gate.release();
        List<String> samples;
        do {
            Thread.sleep(100);
            samples = samplesInSpin(recording);
        } while (samples.size() < 5);
        Tool.show("samples", samples.stream().distinct().toList());
        isOver = true;
        sampled.join();
    }
}
