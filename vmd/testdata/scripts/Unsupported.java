import java.util.concurrent.Callable;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingStream;

/** Tries what govmd does not support, from within and from outside. */
public class Unsupported {
    static class Ping extends Event {}

    public static void main(String[] args) throws Exception {
        step("available", FlightRecorder::isAvailable);
        step("event", () -> { Ping ping = new Ping(); ping.commit(); return ping.isEnabled(); });
        step("recorder", FlightRecorder::getFlightRecorder);
        step("recording", Recording::new);
        step("stream", RecordingStream::new);

        String pid = String.valueOf(ProcessHandle.current().pid());
        step("gojcmd JFR.start", () -> run("gojcmd", pid, "JFR.start"));
        step("jcmd JFR.check", () -> run("jcmd", pid, "JFR.check"));
    }

    static void step(String name, Callable<Object> step) {
        try {
            System.out.println(name + ": " + step.call());
        } catch (Throwable e) {
            System.out.println(name + ": " + e);
        }
    }

    static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes()).replace('\n', ' ');
        return process.waitFor() + " " + output;
    }
}
