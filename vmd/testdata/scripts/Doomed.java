import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Records three steps, to "disk" or to memory, and has the VM crash. */
public class Doomed {
    @Name("Step")
    static class Step extends Event { int number; }

    static void step(int number) {
        Step step = new Step();
        step.number = number;
        step.commit();
    }

    public static void main(String[] args) throws Exception {
        Recording recording = new Recording();
        recording.setToDisk(args[0].equals("disk"));
        recording.start();
        step(1);
        if (recording.isToDisk()) new Recording().start(); // which begins a chunk
        else Thread.sleep(2500); // until the library has described the class
        step(2);
        step(3);
        new ProcessBuilder("sh", "-c", "kill -ABRT $PPID").start();
        Thread.sleep(60_000);
    }
}
