import java.lang.instrument.ClassDefinition;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** Redefines the library's classes, also the methods that the VM treats specially. */
public class Library {
    static final CountDownLatch finalized = new CountDownLatch(1);

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        finalized.countDown();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(work());
        Class<?>[] core = {Object.class, String.class, Class.class, Thread.class, Integer.class, Math.class};
        Agent.instrumentation.retransformClasses(core);
        System.out.println(work());

        byte[] math = Agent.bytesOf(Math.class);
        final byte dneg = 0x77;
        System.arraycopy(new byte[] {dneg, 0, 0}, 0, math, Agent.codeOf(math, "sqrt(D)D") + 1, 3);
        Agent.redefine(new ClassDefinition(Math.class, math), new ClassDefinition(Object.class, longerObject()));
        System.out.println(work());
        new Library();
        while (finalized.getCount() > 0) {
            System.gc();
            Thread.sleep(1);
        }
        Agent.redefine(Agent.as(Math.class, Math.class), Agent.as(Object.class, Object.class));
        System.out.println(work());
    }

    static long work() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += (long) Math.sqrt(16) + Integer.toString(i % 10).length();
        }
        return sum;
    }

    /** Returns Object with a nop before the return of its constructor. */
    static byte[] longerObject() {
        byte[] old = Agent.bytesOf(Object.class);
        int code = Agent.codeOf(old, "<init>()V");
        byte[] file = Arrays.copyOf(old, old.length + 1);
        System.arraycopy(old, code, file, code + 1, old.length - code);
        file[code] = 0;
        ByteBuffer lengths = ByteBuffer.wrap(file);
        for (int at : new int[] {code - 4, code - 12}) {
            lengths.putInt(at, lengths.getInt(at) + 1);
        }
        return file;
    }
}
