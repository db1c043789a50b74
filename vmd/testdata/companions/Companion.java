import java.util.concurrent.atomic.AtomicInteger;

/** Work that goes on beside a program, which must not notice it. A wrong result ends the VM. */
abstract class Companion extends Thread {
    final AtomicInteger rounds = new AtomicInteger();

    Companion(String name) {
        super(outermostGroup(), name);
        setDaemon(true);
    }

    private static ThreadGroup outermostGroup() {
        ThreadGroup group = currentThread().getThreadGroup();
        return group.getParent() == null ? group : group.getParent();
    }

    abstract void work(int round) throws Exception;

    /** The first round is the caller's, so that nothing is left to load when the program has used up the memory. */
    final void begin() throws Exception {
        work(0);
        start();
    }

    /** The pauses grow, so that a short program meets many rounds and a long one still gets compiled. */
    @Override
    public final void run() {
        while (true) {
            try {
                sleep(1 + rounds.get() * rounds.get() / 20);
                work(rounds.incrementAndGet());
            } catch (OutOfMemoryError | InterruptedException | SecurityException e) {
                continue; // the program's doing
            } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(99);
            }
        }
    }
}
