import java.lang.reflect.Method;

/** A thread that is suspended as it waits for a collection stays where it was found. */
public class Standstill {
    static volatile Object sink;

    static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
        }
        sink = new byte[20_000];
    }

    static void keepAllocating() {
        while (true) {
            descend(20);
        }
    }

    public static void main(String[] args) throws Exception {
        Tool.check(Tool.attach());
        Method outermost = Tool.method(Standstill.class, "keepAllocating");
        Thread thread = Tool.start(false, Standstill::keepAllocating);
        Tool.start(false, Standstill::keepAllocating);
        Tool.await(() -> sink != null);
        int moves = 0;
        for (int round = 0; round < 200; round++) {
            Thread.sleep(1);
            Tool.check(Tool.suspend(thread));
            int depth = Tool.depthOf(thread, outermost);
            Thread.sleep(1);
            moves += Tool.depthOf(thread, outermost) == depth ? 0 : 1;
            Tool.check(Tool.resume(thread));
        }
        Tool.show("moves", moves);
    }
}
