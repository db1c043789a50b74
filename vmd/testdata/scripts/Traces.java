import java.util.ArrayList;
import java.util.List;

/** Prints what exceptions of several origins know of their stacks. */
public class Traces {
    static int recurse() { return recurse() + 1; }

    static void show(Runnable failure) {
        try {
            failure.run();
        } catch (Throwable e) {
            StackTraceElement[] trace = e.getStackTrace();
            boolean hidden = trace.length > 1 && trace[1].getClassName().contains("$$Lambda");
            System.out.println(e.getClass().getName() + " traced " + (trace.length > 0) + " hidden " + hidden);
        }
    }

    public static void main(String[] args) {
        show(() -> { throw new IllegalStateException(); });
        show(() -> System.out.println(args[0]));
        show(() -> recurse());
        show(() -> {
            List<long[]> kept = new ArrayList<>();
            while (true) kept.add(new long[1 << 20]);
        });
        try {
            System.getProperty("absent").length();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
        System.out.println("own stack " + Thread.currentThread().getStackTrace().length);
    }
}
