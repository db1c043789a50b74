import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

/** Has the numbered signals sent to it. After "handled" it ends, and otherwise it waits to be ended. */
public class Signalled {
    static void shell(String line) throws Exception {
        new ProcessBuilder("sh", "-c", line).inheritIO().start().waitFor();
    }

    public static void main(String[] args) throws Exception {
        for (String argument : args) {
            if (argument.equals("handled")) {
                CountDownLatch arrived = new CountDownLatch(1);
                Signal.handle(new Signal("ALRM"), signal -> arrived.countDown());
                shell("kill -ALRM $PPID; grep SigIgn /proc/self/status");
                arrived.await();
                System.out.println("handled");
                return;
            }
            shell("kill -" + argument + " $PPID");
        }
        Thread.sleep(10_000);
    }
}
