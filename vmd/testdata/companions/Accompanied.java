import java.nio.file.Path;
import jdk.jfr.FlightRecorder;
import jdk.jfr.consumer.RecordingFile;

/** Works until each companion has been seen at work beside it. */
public class Accompanied {
    private static long sum;

    private static native int hits();

    private static native int steps();

    private static void spin() {
        for (int i = 0; i < 1_000_000; i++) {
            sum = sum * 31 + i;
        }
    }

    private static boolean isSampled() throws Exception {
        Path file = Path.of("samples.jfr");
        FlightRecorder.getFlightRecorder().getRecordings().get(0).dump(file);
        try (RecordingFile events = new RecordingFile(file)) {
            while (events.hasMoreEvents()) {
                if (events.readEvent().getEventType().getName().equals("jdk.ExecutionSample")) {
                    return true;
                }
            }
            return false;
        }
    }

    public static void main(String[] args) throws Exception {
        int versions = Retransformer.running.rounds.get() + 3, calls = CallerOfC.running.rounds.get() + 3;
        while (Retransformer.running.rounds.get() < versions || CallerOfC.running.rounds.get() < calls
                || hits() < 3 || steps() < 40 || !isSampled()) {
            spin();
        }
        System.out.println("all are at work");
    }
}
